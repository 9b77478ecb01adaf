# shellcheck shell=bash
# The parts of ./dev test.

MAIN_PARTS=(native java memory tiling)
FILLER_PARTS=(sanitizers lint)
# It runs Maven in the checkout, as the Java linter does.
LAST_PARTS=(spark)
FAILED=build/failed-parts

# The JUnit packages whose results depend on how memory reaches the device.
MEMORY_TESTS=(runtime host aparapi HostModelTest)

test_native() {
    ctest --test-dir build/cmake --output-on-failure --no-tests=error --parallel "$JOBS"
}

# run_native_cases NAME: the cases in NAME_test.cpp, or else those with NAME in their titles. It builds only their suite.
run_native_cases() {
    local file=${1%_test*}_test.cpp suite filter ran=
    for suite in translator runtime; do
        if [[ -f tests/translator/$file || -f tests/runtime/$file ]]; then
            [[ -f tests/$suite/$file ]] || continue
            filter="--source-file=*/$file"
        elif grep -qiF -- "$1" <<<"$(grep -h TEST_CASE tests/$suite/*.cpp)"; then
            filter="--test-case=*${1//,/\\,}*"
        else
            continue
        fi
        build_native ${suite}_tests
        [[ $(build/cmake/tests/$suite/${suite}_tests "$filter" --count) != *"filters: 0"* ]] || continue
        POCL_DEVICES="pthread pthread" POCL_MEMORY_LIMIT=1 POCL_CACHE_DIR=$PWD/build/cache/pocl \
            build/cmake/tests/$suite/${suite}_tests "$filter"
        ran=yes
    done
    [[ -n $ran ]] || fail "no C++ test file or case is called $1"
}

# PoCL compiles a program a second time to save it, so the packages that build the most go without the cache.
test_java() {
    local status=0 uncached=(algorithms library random tiling) others
    mapfile -t others < <(basename -a tests/java/src/test/java/dev/bytelift/tests/*/ | grep -vxF "${uncached[@]/#/-e}")
    scripts/junit "${others[@]}" || status=1
    BYTELIFT_CACHE=off scripts/junit "${uncached[@]}" || status=1
    return $status
}

# The JVM only prints most of what -Xcheck:jni finds.
junit_checking_jni() {
    scripts/junit -Xcheck:jni "$@" 2>&1 |
        awk '{ print } /WARNING in native|WARNING: JNI|Warning: (Calling|SIG)/ { found = 1 } END { exit found }'
}

test_jni() {
    TEST_EXCLUDE=once junit_checking_jni
}

test_memory() {
    local status=0
    say "With separate device memory"
    TEST_EXCLUDE=once scripts/junit -Dbytelift.zeroCopy=false "${MEMORY_TESTS[@]}" || status=1
    say "With two devices, and the JVM checking each JNI call"
    TEST_EXCLUDE=once POCL_DEVICES="pthread pthread" junit_checking_jni runtime ClassSourcesTest || status=1
    return $status
}

# No later part would load these programs, and PoCL compiles each a second time to save it.
test_tiling() {
    BYTELIFT_CACHE=off scripts/junit -Dbytelift.tiling=gpu tiling BarriersTest MiscompilesTest \
        RandomProgramsTest#{sheetsAgreeWithTheJvm,schedulesAgreeWithTheJvm,conditionsOutliveABarrier}
}

test_compilers() {
    scripts/compilers
}

test_libraries() {
    scripts/libraries
}

test_consumers() {
    scripts/consumers
}

test_next-java() {
    install_for next-java
    scripts/next-java
}

test_weak() {
    local device status=0
    scripts/junit -Dbytelift.test.long=true SoftArithmeticTest || status=1
    scripts/weak-devices weakest tests || status=1
    for device in apple xe; do
        scripts/weak-devices $device tests ArithmeticTest NumericMethodsTest || status=1
        scripts/weak-devices $device random || status=1
    done
    # PoCL then flushes doubles too, as no real device does.
    scripts/weak-devices flushing tests ArithmeticTest#{floatOperators,conversionsAndNarrowTypes} || status=1
    return $status
}

test_rusticl() {
    install_for rusticl
    scripts/weak-devices rusticl tests && scripts/weak-devices rusticl random
}

test_platforms() {
    install_for cross platforms
    ./dev package && scripts/platforms
}

test_coverage() {
    scripts/junit "-javaagent:$PWD/build/lib/jacoco.jar=output=none,excludes=org.*" language algorithms
}

# The sample fails unless its tokens are those of plain Java.
test_gpt2() {
    (XDG_CACHE_HOME=$PWD/build/cache JAVA_TOOL_OPTIONS="-Dbytelift.fallback=false ${JAVA_TOOL_OPTIONS:-}" \
        run_sample Gpt2 distilbert/distilgpt2)
}

test_spark() {
    scripts/spark
}

test_sanitizers() {
    scripts/fuzz sanitizers
}

test_lint() {
    run_linters
}

# Runs each part in turn, and adds those that fail to the file $FAILED.
run_parts() {
    local part start
    for part in "$@"; do
        say "Testing: $part"
        start=$SECONDS
        if declare -F "test_$part" >/dev/null; then
            "test_$part" || echo "$part" >>"$FAILED"
        else
            scripts/junit "$part" || echo "$part" >>"$FAILED"
        fi
        say "$part took $((SECONDS - start)) s"
    done
}

# A JUnit run leaves most cores idle, so parts that have no time limits fill them, at the lowest priority.
run_every_part() {
    local filler
    # In a process group of its own, so that an interrupt can end all of it.
    set -m
    (renice -n 19 -p $BASHPID >/dev/null && run_parts "${FILLER_PARTS[@]}") </dev/null >build/filler.log 2>&1 &
    filler=$!
    set +m
    # shellcheck disable=SC2064 # The variable is local.
    trap "kill -- -$filler" EXIT
    run_parts "${MAIN_PARTS[@]}"
    wait $filler || echo "${FILLER_PARTS[*]}" >>"$FAILED"
    trap - EXIT
    cat build/filler.log
    run_parts "${LAST_PARTS[@]}"
}

run_tests() {
    if (($# == 0)) || [[ " $* " == *" lint "* ]]; then
        install_for build test lint
    else
        install_for build test
    fi
    if (($# == 0)) || [[ " $* " == *" sanitizers "* ]]; then
        install_for fuzz
    fi
    if (($# == 2)) && [[ $1 == native ]] && ! declare -F "test_$2" >/dev/null; then
        run_native_cases "$2"
        return
    elif [[ $* == native ]]; then
        build_native all
    else
        build_everything
    fi
    : >"$FAILED"
    if (($# == 0)); then
        run_every_part
    else
        run_parts "$@"
    fi
    [[ ! -s $FAILED ]] || fail "failed: $(xargs <"$FAILED")"
    say "Passed in $SECONDS s: ${*:-${MAIN_PARTS[*]} ${FILLER_PARTS[*]} ${LAST_PARTS[*]}}"
}
