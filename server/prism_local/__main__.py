from prism_local.cli import main

if __name__ == "__main__":
    main(prog_name="prism-local")
