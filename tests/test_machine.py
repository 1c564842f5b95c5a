"""Control groups as Docker, Kubernetes, Slurm and systemd lay them out, on mock files."""

import os
import subprocess
import sys
from types import SimpleNamespace

import psutil
import pytest

from clew import machine
from clew.run.memory import default_limit
from clew.search.goals import COUNT
from clew.search.request import make_request

GB = 10**9
NO_LIMIT = 9223372036854771712
POD = "kubepods.slice/kubepods-burstable.slice/kubepods-burstable-pod1.slice"
JOB = "system.slice/slurmstepd.scope/job_7"
SCOPE = r"/system.slice/app\x2d1.scope"


def version_2(top="/", folder="/sys/fs/cgroup"):
    return f"35 25 0:30 {top} {folder} rw,nosuid,nodev shared:9 - cgroup2 cgroup2 rw,nsdelegate\n"


def version_1(top="/"):
    return "".join(
        f"40 33 0:35 {top} /sys/fs/cgroup/{name} ro,nosuid master:17 - cgroup cgroup rw,{name}\n"
        for name in ("cpuset", "cpu,cpuacct", "memory")
    )


def names_1(name):
    return f"12:cpuset:{name}\n11:memory:{name}\n4:cpu,cpuacct:{name}\n1:name=systemd:{name}\n0::/\n"


def limits_1(group, quota, limit, used=0, stat=""):
    return {
        f"cpu,cpuacct/{group}/cpu.cfs_quota_us": quota,
        f"cpu,cpuacct/{group}/cpu.cfs_period_us": 100_000,
        f"memory/{group}/memory.limit_in_bytes": limit,
        f"memory/{group}/memory.usage_in_bytes": used,
        f"memory/{group}/memory.stat": stat,
    }


def limits_2(group, quota="max", limit="max", used=0, stat="", high="max"):
    files = {"cpu.max": f"{quota} 100000", "memory.max": limit, "memory.high": high, "memory.current": used}
    return {f"./{group}/{name}": text for name, text in {**files, "memory.stat": stat}.items()}


LAYOUTS = {
    "no control groups": ("", "", {}, 64, 100),
    "no limits, 2": ("0::/user.slice\n", version_2(), limits_2("user.slice", used=GB), 64, 100),
    "no limits, 1": (names_1("/"), version_1(), limits_1("", -1, NO_LIMIT, GB), 64, 100),
    "Docker, 2": ("0::/\n", version_2(), limits_2("", 150_000, 4 * GB, GB), 2, 3),
    "Docker, 1": (names_1("/docker/ab"), version_1("/docker/ab"), limits_1("", 50_000, 4 * GB, GB), 1, 3),
    "a group within Docker, 1": (
        names_1("/docker/ab/job"),
        version_1("/docker/ab"),
        limits_1("", 800_000, 8 * GB) | limits_1("job", 300_000, 2 * GB),
        3,
        2,
    ),
    "cached files, 2": (
        "0::/\n",
        version_2(),
        limits_2("", limit=4 * GB, used=4 * GB, stat=f"anon {GB}\ninactive_file {2 * GB}\nactive_file {GB}"),
        64,
        3,
    ),
    "Kubernetes, where a sidecar fills the pod": (
        f"0::/{POD}/cri-containerd-ab.scope\n",
        version_2(),
        limits_2(POD, 400_000, 8 * GB, 7 * GB) | limits_2(f"{POD}/cri-containerd-ab.scope", limit=6 * GB, used=GB),
        4,
        1,
    ),
    "Slurm, 2": (
        f"0::/{JOB}/step_0/user/task_0\n",
        version_2(),
        limits_2(JOB, limit=16 * GB, used=2 * GB) | limits_2(f"{JOB}/step_0/user/task_0"),
        64,
        14,
    ),
    "Slurm, 1": (
        names_1("/slurm/uid_5/job_7/step_0"),
        version_1() + version_2(folder="/sys/fs/cgroup/unified"),
        limits_1("slurm/uid_5/job_7", -1, 16 * GB, 9 * GB, f"inactive_file 0\ntotal_inactive_file {5 * GB}")
        | limits_1("slurm/uid_5/job_7/step_0", -1, NO_LIMIT),
        64,
        12,
    ),
    "systemd": (f"0::{SCOPE}\n", version_2(), limits_2(SCOPE, 200_000, 9 * GB, GB, high=6 * GB), 2, 5),
    "over the limit": ("0::/\n", version_2(), limits_2("", high=GB, used=2 * GB), 64, 0),
}


@pytest.fixture
def lay_out(tmp_path, monkeypatch):
    def lay_out(names, mounts, groups):
        files = {"proc/self/cgroup": names, "proc/self/mountinfo": "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n" + mounts}
        for name, text in (files | {f"sys/fs/cgroup/{name}": f"{text}\n" for name, text in groups.items()}).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)

    monkeypatch.setattr(machine, "ROOT", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=100 * GB))
    return lay_out


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_defaults_keep_within_the_quotas(layout, lay_out):
    *files, cores, gigabytes = LAYOUTS[layout]
    lay_out(*files)
    assert make_request(COUNT, {}).workers == cores
    assert default_limit() == gigabytes * GB * 3 // 4


def test_a_small_search_imports_no_library_to_learn_them():
    program = "import sys, clew.problems; clew.count(clew.problems.Subsets('ab'), engine='python'); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert "loky" not in modules.split()
