#!/usr/bin/env bash
# Python for 64-bit ARM Linux, under QEMU.
source "$(dirname "$0")/common.sh"
python=$home/python/bin/emulated

need qemu-aarch64-static qemu-user-static
if ! is_built; then
    begin
    CONDA_OVERRIDE_GLIBC=2.36 foreign_python linux-aarch64 python=3.12 libstdcxx sysroot_linux-aarch64
    foreign_packages aarch64-manylinux_2_28 3.12 "$home/python/lib/python3.12/site-packages"
    # Python takes this script for `sys.executable`, so that the processes that it starts are emulated too.
    cat > "$python" <<END
#!/bin/sh
exec qemu-aarch64-static -cpu neoverse-n1 -L "$home/python/aarch64-conda-linux-gnu/sysroot" \\
    -E LD_LIBRARY_PATH="$home/python/lib" -0 "$python" "$home/python/bin/python3.12" "\$@"
END
    chmod +x "$python"
    touch "$home/ready"
fi
exec "$python" "$@"
