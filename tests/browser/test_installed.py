import os
import socket
import subprocess
import sys
import zipfile

import pytest
from hatchling.builders.wheel import WheelBuilder

from benchmarks.real_app import COMMAND, ROOT, serve

# Root writes anywhere, unless it gives up that right.
OBEYING_PERMISSIONS = (
    ["setpriv", "--bounding-set=-dac_override"] if os.name == "posix" and not os.getuid() else []
)
LIBRARY_AND_COMMAND = """
import clustering as cl
from clustering.cli import main

print(cl.__file__, cl.run(cl.kmeans([[0, 0], [1, 0], [9, 0]], 2, init="first")).labels)
main()
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The wheel, unpacked in a read-only folder."""
    (wheel,) = WheelBuilder(str(ROOT)).build(
        directory=str(tmp_path_factory.mktemp("dist")), versions=["standard"]
    )
    site = tmp_path_factory.mktemp("site")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site)
    assert [path.name for path in site.iterdir() if path.suffix != ".dist-info"] == ["clustering"]
    paths = [site, *site.rglob("*")]
    for path in paths:
        path.chmod(0o555)
    yield site
    for path in paths:
        path.chmod(0o755)


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
@pytest.mark.parametrize("has_home", [True, False])
def test_the_wheel_works_from_a_read_only_folder(visit, site, tmp_path, has_home):
    home = tmp_path if has_home else site / "no-home"
    env = {"PYTHONPATH": str(site), "HOME": str(home), "XDG_CACHE_HOME": str(home / ".cache")}
    env["NUMBA_CACHE_DIR"] = ""
    output = subprocess.check_output(
        [*OBEYING_PERMISSIONS, sys.executable, "-c", LIBRARY_AND_COMMAND, "run", "kmeans", "-", "--k", "1"],
        cwd=site,
        env=os.environ | env,
        input="x,y\n1,2\n",
        text=True,
    )
    assert output.splitlines() == [f"{site}/clustering/__init__.py [0 0 1]", "x,y,cluster", "1,2,0"]
    with serve([*OBEYING_PERMISSIONS, *COMMAND], site, env) as server:
        assert visit("/kmeans?k=3", url=server.url).state("clusters") == 3
    assert not list(site.rglob("*.nbi"))
    assert bool(list(home.rglob("*.nbi"))) == has_home, "the kernels are kept in the home, if there is one"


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
