"""An election office whose audit is in the database that AUDIT_DB names."""

from audit.storage.locations import store_at
from benchmarks.cluster import PASSWORD
from tests.office import Office

SECRET = PASSWORD.rpartition("/")[2]  # This much is spelt the same within an address.


class DatabaseOffice(Office):
    def run(self, line, *more, input=""):
        result = super().run(line, *more, input=input)
        assert SECRET not in result.output
        return result

    def files(self):
        """The log too, so that a refusal is seen to leave it as it was."""
        store = store_at(self.location)
        if not store.exists():
            return super().files()
        with store.reading() as stored:
            return super().files() | {"log": list(stored.links_after(0))}
