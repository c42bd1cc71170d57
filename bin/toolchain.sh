# shellcheck shell=bash
# Sourced by the scripts beside it: moves to the project's root, and exports JAVA_HOME for a JDK 22+.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

die() {
    echo "$*" >&2
    exit 1
}

is_recent_jdk() {
    [[ -x $1/bin/javac && -f $1/release ]] || return
    local version
    version=$(sed -n 's/^JAVA_VERSION="\([0-9]*\).*/\1/p' "$1/release")
    ((${version:-0} >= 22))
}

find_jdk() {
    local home javac on_path=()
    while read -r javac; do
        on_path+=("$(dirname "$(dirname "$(readlink -f "$javac")")")")
    done < <(type -ap javac)
    for home in "${JAVA_HOME:-}" "${on_path[@]}" /usr/lib/jvm/* /usr/lib64/jvm/* /usr/java/* /opt/java/* /opt/jdk* \
        ~/.sdkman/candidates/java/* ~/.jdks/* ~/.asdf/installs/java/* ~/.local/share/mise/installs/java/* \
        {,~}/Library/Java/JavaVirtualMachines/*/Contents/Home; do
        if is_recent_jdk "$home"; then
            echo "$home"
            return
        fi
    done
    return 1
}

# Builds the jar and the test classes, and lists their libraries in target/libraries.txt. Speaks only if that fails.
build_quietly() {
    local log
    log=$(mvn --batch-mode --quiet -DskipTests package \
        dependency:build-classpath -Dmdep.outputFile=target/libraries.txt 2>&1) || die "$log"
}

JAVA_HOME=$(find_jdk) || die "Sonde needs a JDK 22 or newer, and none was found: install one, or set JAVA_HOME to it."
export JAVA_HOME

# The native core is built only on Linux.
tools=(mvn)
[[ $OSTYPE != linux* ]] || tools+=(make gcc)
for tool in "${tools[@]}"; do
    command -v "$tool" >/dev/null || die "Building Sonde needs $tool, which is not on the PATH."
done
