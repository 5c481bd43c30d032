#!/usr/bin/env bash
# Checks that every dependency has a wheel on each platform that the README names. Needs uv.
set -euo pipefail
cd "$(dirname "$0")/.."

check() {
    uv pip compile --quiet pyproject.toml --only-binary :all: --python-platform "$1" --python-version "$2" >/dev/null
    echo "$1, Python $2: ok"
}

for python in 3.11 3.12 3.13 3.14; do
    for platform in x86_64-manylinux_2_28 aarch64-manylinux_2_28 aarch64-apple-darwin x86_64-pc-windows-msvc; do
        check $platform $python
    done
done
for python in 3.11 3.12 3.13; do
    check x86_64-apple-darwin $python
done
