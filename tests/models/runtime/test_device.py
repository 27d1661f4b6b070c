"""There is no GPU here: these stand in for CTranslate2's count of devices, and for cuBLAS."""

import subprocess
import sys

import pytest

from prism_models.errors import ModelError
from prism_models.runtime import device

TRIAL = """
import ctypes, sys
from prism_models.runtime import device

sys.path.insert(0, sys.argv[1])
device.ctranslate2.get_cuda_device_count = lambda: 1
print(device.load_on_device("cuda", lambda name: ctypes.CDLL("libcublas.so.12").answer())[0])
"""


@pytest.mark.parametrize(
    ("failure", "advice"),
    [
        ("Library libcublas.so.12 is not found or cannot be loaded", ".[cuda]"),
        ("Library cublas64_12.dll is not found or cannot be loaded", ".[cuda]"),
        ("cuBLAS failed with status CUBLAS_STATUS_NOT_SUPPORTED", ""),
    ],
)
def test_auto_falls_back_to_the_cpu_and_says_why_and_what_is_missing(monkeypatch, failure, advice):
    def load(name):
        if name == "cuda":
            raise RuntimeError(failure)
        return name

    monkeypatch.setattr(device.ctranslate2, "get_cuda_device_count", lambda: 1)
    loaded, chosen = device.load_on_device("auto", load)
    assert loaded == chosen.name == "cpu" and failure in chosen.reason
    assert advice in chosen.advice and bool(advice) == bool(chosen.advice)
    with pytest.raises(ModelError) as refusal:
        device.load_on_device("cuda", load)
    assert failure in str(refusal.value) and (advice or "--device cpu") in str(refusal.value)


@pytest.mark.skipif(sys.platform != "linux", reason="builds Linux libraries")
def test_the_extras_library_is_then_found_by_its_bare_name(tmp_path):
    folder, about = tmp_path / "nvidia/cublas/lib", tmp_path / "nvidia_cublas_cu12-12.8.dist-info"
    for each in (folder, about):
        each.mkdir(parents=True)
    sources = {
        "libcublasLt.so.12": "int inner(void) { return 42; }",
        "libcublas.so.12": "int inner(void); int answer(void) { return inner(); }",
    }
    for name, source in sources.items():
        command = ["cc", "-shared", "-fPIC", f"-Wl,-soname,{name}", "-o", folder / name, "-xc", "-", "-xnone"]
        subprocess.run([*command, *folder.iterdir()], input=source, text=True, check=True)
    (about / "METADATA").write_text(f"Name: {device.CUBLAS_DISTRIBUTION}\nVersion: 12.8\n")
    (about / "RECORD").write_text("".join(f"nvidia/cublas/lib/{name},,\n" for name in sorted(sources)))
    assert subprocess.check_output([sys.executable, "-c", TRIAL, tmp_path], text=True) == "42\n"
