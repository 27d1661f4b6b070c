# For `make dev`. llama-cpp-python builds llama.cpp's common library, which takes half of the time, and never loads it.
set(LLAMA_BUILD_COMMON OFF)
