# shellcheck shell=bash
# Shared by every script. All of them run from the project's root.

JOBS=${JOBS:-$(nproc)}

say() {
    printf '==> %s\n' "$*" >&2
}

fail() {
    printf 'error: %s\n' "$*" >&2
    exit 1
}

# The feature release of the JDK in a folder, such as 17. Prints nothing for a folder with no JDK.
jdk_release() {
    if [[ -x $1/bin/javac && -f $1/release ]]; then
        sed -n 's/^JAVA_VERSION="\([0-9]*\).*/\1/p' "$1/release"
    fi
}

# Each JDK of release 17 or later as "release folder", the preferred one first.
list_jdks() {
    local home release on_path=
    if command -v javac >/dev/null; then
        on_path=$(dirname "$(dirname "$(readlink -f "$(command -v javac)")")")
    fi
    for home in "${JAVA_HOME:-}" "$on_path" /usr/lib/jvm/* "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/*; do
        release=$(jdk_release "$home")
        if ((${release:-0} >= 17)); then
            echo "$release $home"
        fi
    done
}

default_jdk() {
    list_jdks | sed -n '1s/^[0-9]* //p'
}

newest_jdk() {
    list_jdks | sort -srn -k1,1 | sed -n '1s/^[0-9]* //p'
}

# The path of a JDK program. A bundle brings its own runtime.
java_tool() {
    if [[ -x jre/bin/$1 ]]; then
        echo "$PWD/jre/bin/$1"
    else
        echo "$(default_jdk)/bin/$1"
    fi
}

# The path of a shared library that the system has, or nothing.
system_library() {
    PATH=$PATH:/sbin ldconfig -p | awk -v name="$1" '$1 == name && !found++ { print $NF }'
}
