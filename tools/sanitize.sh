#!/bin/bash
# Tests every compiled module, and makes a differential run, under ASan and UBSan (Linux, GCC).
# It takes about ten minutes.
#
#   tools/sanitize.sh [FOLDER [PYTEST ARGUMENTS...]]
#
# The build is made in FOLDER, a scratch copy of the checkout; name it again to reuse that build.
# DIFFERENTIAL_SECONDS sets the length of the differential run. Any finding fails the command.
set -euo pipefail

checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(realpath -m "${1:-$(mktemp -d)}")
tests=("${@:2}")
[ ${#tests[@]} -gt 0 ] || tests=(tests/engine tests/backends tests/test_brute_force.py tests/puzzles
    tests/solving/parallel/test_optimising.py)

mkdir -p "$scratch/copy"
(cd "$checkout" && git ls-files -z | xargs -0 cp --parents --preserve=timestamps -t "$scratch/copy")
rm -f "$scratch"/finding.*

# These flags must come last, to override Python's and setup.py's. Python's -fwrapv would hide
# signed overflow from UBSan.
cat > "$scratch/cc" <<END
#!/bin/sh
exec ${CC:-gcc} "\$@" -O1 -g1 -fno-omit-frame-pointer -fno-wrapv -fsanitize=address,undefined
END
chmod +x "$scratch/cc"

cd "$scratch/copy"
export CC="$scratch/cc" PYTHONPATH=$PWD CSPKIT_REQUIRE_COMPILED=1
python setup.py --quiet build_ext --inplace

# Python itself is not instrumented, so the runtime is preloaded, with the C++ library whose
# exceptions it intercepts. Python's own allocator would hide overruns of small blocks.
sanitized() {
    LD_PRELOAD="$(gcc -print-file-name=libasan.so) $(gcc -print-file-name=libstdc++.so)" \
    ASAN_OPTIONS="detect_leaks=0:allocator_may_return_null=1:log_path=$scratch/finding" \
    UBSAN_OPTIONS="print_stacktrace=1" PYTHONMALLOC=malloc \
        python "$@" 2> >(tee -a "$scratch/finding.stderr" >&2)
}

status=0
# A browser does not survive the preloaded runtime.
sanitized -m pytest --quiet --capture=sys -k "not test_browser and not test_page" "${tests[@]}" || status=1
sanitized -m tests.differential --seconds "${DIFFERENTIAL_SECONDS:-60}" || status=1
sanitized -m tests.differential --learning --seconds "${DIFFERENTIAL_SECONDS:-60}" || status=1
if grep -h -A 8 -E 'runtime error|ERROR: AddressSanitizer' "$scratch"/finding.*; then
    echo "The sanitizers' reports are in $scratch/finding.*"
    exit 1
fi
echo "The sanitizers found nothing."
exit $status
