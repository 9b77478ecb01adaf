# shellcheck shell=bash
# The linters. Each covers the tests too.

source_files() {
    find . \( -name 'build*' -o -name target -o -name '.?*' \) -type d -prune -o -type f \( "$@" \) -print | sort
}

cpp_files() {
    source_files -name '*.cpp' -o -name '*.hpp'
}

# Releases of clang-format disagree in small ways, so only one of them can be the judge.
clang_format() {
    command -v clang-format-14 || echo clang-format
}

lint_format() {
    if [[ $("$(clang_format)" --version) == *"version 14."* ]]; then
        cpp_files | xargs "$(clang_format)" --dry-run --Werror
    else
        say "The sources are formatted by clang-format 14, which is not here. Differences are only warnings."
        cpp_files | xargs clang-format --dry-run
    fi
}

tidy() {
    clang-tidy -p build/tidy --quiet --extra-arg=-Wno-unknown-warning-option "$@"
}

# Most of clang-tidy's time goes into the headers, so a folder is first checked as one file. If that finds anything,
# or its files do not fit together, each is checked alone.
tidy_folder() {
    local files=("$1"/*.cpp) joined=() file status=0
    # Several programs never fit together.
    if (($(grep -lE '\bint (main|LLVMFuzzerTestOneInput)\(' "${files[@]}" | wc -l) < 2)); then
        for file in "${files[@]:1}"; do
            joined+=("--extra-arg=-include$PWD/$file")
        done
    fi
    if ((${#joined[@]} > 0)) && tidy "${joined[@]}" "${files[0]}" >/dev/null 2>&1; then
        return
    fi
    ((${#joined[@]} == 0)) || echo "Checking the files of $1 one by one"
    for file in "${files[@]}"; do
        tidy "$file" || status=1
    done
    return $status
}

lint_tidy() {
    # The usual build lists only joined files, and clang-tidy needs the flags of each source.
    JAVA_HOME=$(default_jdk) cmake -S . -B build/tidy -G Ninja --log-level=WARNING -DBYTELIFT_JOIN_SOURCES=OFF \
        >/dev/null || return
    cmake --build build/tidy --target bytelift_library bytelift_jni_schema >/dev/null || return
    export -f tidy tidy_folder
    # The sources for Windows need its headers, so only the warnings of ./dev package check them.
    # shellcheck disable=SC2016 # The inner shell expands it.
    source_files -name '*.cpp' ! -path '*/platform/windows/*' | xargs dirname | sort | uniq -c | sort -rn |
        awk '{ print $2 }' |
        xargs -P "$JOBS" -n 1 bash -c 'tidy_folder "${0#./}"' 2>&1 | sed '/^[0-9]* warnings\? generated\.$/d'
}

lint_java() {
    maven --non-recursive checkstyle:check
}

lint_shell() {
    shellcheck --external-sources dev .ci/run scripts/*
}

run_linters() {
    local parts=("$@") status=0 part
    if (($# == 0)); then
        parts=(format shell java tidy)
    fi
    for part in "${parts[@]}"; do
        declare -F "lint_$part" >/dev/null || fail "no linter is called $part. See ./dev help."
        say "Linting: $part"
        "lint_$part" || status=1
    done
    return $status
}
