#!/usr/bin/env python3
"""Stands in for the MN-Core Challenge's judge. It is Python because people run `python3 judge.py`."""

import os
import sys

lockstep = os.path.join(os.path.dirname(os.path.dirname(os.path.realpath(__file__))), "lockstep")
os.execv(lockstep, [lockstep, "judge.py", *sys.argv[1:]])
