"""One worker process of a peer. Its arguments are the peer's name, a URL and JSON settings."""

import json
import sys

from benchmarks.contenders import registry
from benchmarks.contenders.base import Peer

if __name__ == "__main__":
    name, url, settings = sys.argv[1:]
    peer = registry.load(name)(url)
    assert isinstance(peer, Peer)
    peer.work(**json.loads(settings))
