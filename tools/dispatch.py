"""Run the function that a parsed command names. Only then is its module loaded."""

import pkgutil
import sys
from argparse import Namespace


class Refusal(Exception):
    """Something that the user can mend. The message says how."""


def run(arguments: Namespace) -> int:
    try:
        return pkgutil.resolve_name(arguments.run)(arguments) or 0
    except (Refusal, OSError) as error:
        print(error, file=sys.stderr)
        return 1
