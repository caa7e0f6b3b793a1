"""The release number, which reports and logs quote."""

VERSION = "0.2.0"
