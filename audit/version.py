"""The release number, which reports and logs quote."""

VERSION = "0.1.0"
