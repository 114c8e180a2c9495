"""PageRank over a document's words (TextRank, SingleRank) or its topics (TopicRank, MultipartiteRank)."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from atedata.documents import Document
from atedata.errors import UserError, require_between
from atedata.stems import stemmed
from atemodels.candidates import Candidate
from atemodels.ranking import CandidateRanker

_DAMPING = 0.85
# Topic graphs are complete, so they grow with the square of this. A paper of 10,000 words has under 2,000.
MAX_TOPIC_CANDIDATES = 12_000


@dataclass(kw_only=True)
class WordRank(CandidateRanker):
    """A phrase weighs the sum of its words (Mihalcea and Tarau, 2004; Wan and Xiao, 2008)."""

    version: ClassVar[int] = 1

    # Words are linked if they fit in a window of this many, and if `weighted`, as often as they do.
    window: int
    weighted: bool

    def weights(self, document: Document, candidates: list[Candidate]) -> Sequence[float]:
        import networkx as nx

        require_between("method.window", self.window, 2, whole=True)
        stems = [[stemmed(word) for word in own.words] for own in candidates]
        places = (
            (first + offset, stem)
            for own, words in zip(candidates, stems, strict=True)
            for first in own.positions
            for offset, stem in enumerate(words)
        )
        graph = nx.Graph()
        recent: deque[tuple[int, str]] = deque(maxlen=self.window - 1)
        for position, stem in sorted(places):
            graph.add_node(stem)
            for earlier, other in recent:
                if position - earlier < self.window and other != stem:
                    graph.add_edge(stem, other, weight=graph.get_edge_data(stem, other, {"weight": 0})["weight"] + 1)
            recent.append((position, stem))
        ranks = nx.pagerank(graph, _DAMPING, max_iter=500, weight="weight" if self.weighted else None)
        return [sum(ranks[stem] for stem in words) for words in stems]


@dataclass(kw_only=True)
class TopicRank(CandidateRanker):
    """Topics are clusters of candidates that share stems (Bougouin et al., 2013). In the multipartite graph the
    candidates are the nodes, and edges into a topic's first one are strengthened (Boudin, 2018)."""

    version: ClassVar[int] = 1

    multipartite: bool
    # Topics merge up to this mean Jaccard distance.
    distance: float
    # How much a topic's first candidate is promoted in the multipartite graph.
    alpha: float

    def weights(self, document: Document, candidates: list[Candidate]) -> Sequence[float]:
        if len(candidates) > MAX_TOPIC_CANDIDATES:
            raise UserError(f"{document.id} has over {MAX_TOPIC_CANDIDATES:,} candidates, the limit of {self.name}")
        topics, edges = self._topics(candidates), _closeness(candidates)
        edges[topics[:, None] == topics] = 0
        # Candidates are in order of first occurrence.
        _, firsts = np.unique(topics, return_index=True)
        if self.multipartite:
            for topic, first in enumerate(firsts):
                others = edges[:, topics == topic].sum(1) - edges[:, first]
                edges[:, first] += self.alpha * np.exp(1 / (1 + candidates[first].positions[0])) * others
            return list(_pagerank(edges))
        members = _membership(topics)
        weights = np.zeros(len(candidates))
        weights[firsts] = _pagerank(members.T @ edges @ members)
        return list(weights)

    def _topics(self, candidates: list[Candidate]) -> NDArray[np.int64]:
        from sklearn.cluster import AgglomerativeClustering
        from sklearn.preprocessing import MultiLabelBinarizer

        if len(candidates) == 1:
            return np.zeros(1, dtype=np.int64)
        bags = MultiLabelBinarizer(sparse_output=True).fit_transform(stemmed(own.text).split() for own in candidates)
        shared = (bags @ bags.T).astype(np.float32).toarray()
        distances = 1 - shared / np.maximum(shared.diagonal()[:, None] + shared.diagonal() - shared, 1)
        clustering = AgglomerativeClustering(
            None, metric="precomputed", linkage="average", distance_threshold=self.distance
        )
        return np.asarray(clustering.fit_predict(distances))


def _membership(groups: NDArray[np.int64]) -> Any:
    from scipy.sparse import csr_array

    return csr_array((np.ones(len(groups), dtype=np.float32), (np.arange(len(groups)), groups)))


def _closeness(candidates: list[Candidate]) -> NDArray[np.float32]:
    """For each pair, the sum of the reciprocal distances between their occurrences."""
    positions = np.concatenate([own.positions for own in candidates]).astype(np.float32)
    starts = np.cumsum([0] + [len(own.positions) for own in candidates[:-1]])
    rows = (sum(1 / np.maximum(abs(positions - place), 1) for place in own.positions) for own in candidates)
    return np.array([np.add.reduceat(row, starts) for row in rows])


def _pagerank(edges: NDArray[Any]) -> NDArray[Any]:
    """On a dense matrix, which networkx would hold as millions of Python objects."""
    steps = edges / np.maximum(edges.sum(1, keepdims=True), 1e-12)
    ranks = np.ones(len(edges), dtype=edges.dtype)
    for _ in range(60):
        ranks = 1 - _DAMPING + _DAMPING * (ranks @ steps)
    return ranks
