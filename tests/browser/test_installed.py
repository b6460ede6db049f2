import socket
import subprocess
import sys
import zipfile

import pytest
from hatchling.builders.wheel import WheelBuilder

from benchmarks.real_app import COMMAND, ROOT, serve


def test_the_wheel_serves_the_whole_app_from_another_folder(visit, tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        assert {name.split("/")[0] for name in archive.namelist() if ".dist-info" not in name} == {
            "clustering"
        }
        archive.extractall(tmp_path / "site")
    with serve(folder=tmp_path, env={"PYTHONPATH": str(tmp_path / "site")}) as server:
        assert visit("/kmeans?k=3", url=server.url).state("clusters") == 3
    assert list(tmp_path.glob("site/clustering/**/*.nbi")), "the wheel's own kernels were the ones that ran"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux answers on a second loopback address")
@pytest.mark.parametrize(
    ("command", "reachable"),
    [
        (COMMAND, False),
        ((sys.executable, "-m", "streamlit", "run", str(ROOT / "app.py"), "--server.port"), False),
        ((*COMMAND[:-1], "--host", "0.0.0.0", "--port"), True),
    ],
)
def test_the_server_listens_on_one_address_unless_told_otherwise(command, reachable, tmp_path):
    with serve(command, tmp_path, {"PYTHONPATH": str(ROOT)}) as server, socket.socket() as probe:
        assert (probe.connect_ex(("127.0.0.2", server.port)) == 0) == reachable


def test_the_server_never_looks_up_its_public_address():
    code = """
from streamlit import net_util
net_util._make_blocking_http_get = lambda url, timeout: print("asked", url)
import app
net_util.get_external_ip()
"""
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True) == ""
