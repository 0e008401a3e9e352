"""Asks a completion script what bash asks it on Tab."""

import subprocess

PRESS_TAB = """
    source "$1"
    shift
    COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
    [[ $(complete -p polder) =~ -F\\ ([^ ]+) ]]
    "${BASH_REMATCH[1]}" polder "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    echo "${COMPREPLY[@]}"
"""


def offered(script, typed):
    command = ["bash", "-c", PRESS_TAB, "bash", script, *typed.split(" ")]
    return subprocess.check_output(command, text=True).split()
