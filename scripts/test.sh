# shellcheck shell=bash
# The parts of ./dev test.

# The JUnit packages whose results depend on how memory reaches the device.
MEMORY_TESTS=(runtime host aparapi)

test_native() {
    ctest --test-dir build/cmake --output-on-failure --no-tests=error --parallel "$JOBS"
}

test_java() {
    scripts/junit
}

test_memory() {
    local status=0
    say "With separate device memory"
    TEST_EXCLUDE=once scripts/junit -Dbytelift.zeroCopy=false "${MEMORY_TESTS[@]}" || status=1
    say "With two devices"
    TEST_EXCLUDE=once POCL_DEVICES="pthread pthread" scripts/junit runtime || status=1
    return $status
}

test_tiling() {
    scripts/junit -Dbytelift.tiling=gpu tiling RandomProgramsTest#sheetsAgreeWithTheJvm
}

test_compilers() {
    scripts/compilers
}

test_consumers() {
    scripts/consumers
}

test_spark() {
    scripts/spark
}

test_lint() {
    run_linters
}

run_tests() {
    local parts=("$@") failed=() part start
    if (($# == 0)); then
        parts=(native java memory tiling compilers consumers spark lint)
    fi
    if [[ " ${parts[*]} " == *" lint "* ]]; then
        install_for build test lint
    else
        install_for build test
    fi
    if [[ ${parts[*]} == native ]]; then
        build_native all
    else
        build_everything
    fi
    for part in "${parts[@]}"; do
        say "Testing: $part"
        start=$SECONDS
        case $part in
        native | java | memory | tiling | compilers | consumers | spark | lint) "test_$part" || failed+=("$part") ;;
        *) scripts/junit "$part" || failed+=("$part") ;;
        esac
        say "$part took $((SECONDS - start)) s"
    done
    ((${#failed[@]} == 0)) || fail "failed: ${failed[*]}"
    say "Passed in $SECONDS s: ${parts[*]}"
}
