"""The release number, which reports and logs quote."""

VERSION = "0.3.0"
