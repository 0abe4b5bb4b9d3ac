from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

CRASHED: Outcome
DESCRIPTOR: _descriptor.FileDescriptor
FEASIBLE: Outcome
INFEASIBLE: Outcome
NOT_INSTALLED: Outcome
OPTIMAL: Outcome
UNKNOWN: Outcome

class AbduceRequest(_message.Message):
    __slots__ = ["best", "examples", "knowledge", "posteriors"]
    BEST_FIELD_NUMBER: _ClassVar[int]
    EXAMPLES_FIELD_NUMBER: _ClassVar[int]
    KNOWLEDGE_FIELD_NUMBER: _ClassVar[int]
    POSTERIORS_FIELD_NUMBER: _ClassVar[int]
    best: int
    examples: Examples
    knowledge: Knowledge
    posteriors: bool
    def __init__(self, knowledge: _Optional[_Union[Knowledge, _Mapping]] = ..., examples: _Optional[_Union[Examples, _Mapping]] = ..., posteriors: bool = ..., best: _Optional[int] = ...) -> None: ...

class AbduceResponse(_message.Message):
    __slots__ = ["best_counts", "best_labels", "best_log_probabilities", "log_likelihoods", "notes", "outcomes", "posteriors"]
    BEST_COUNTS_FIELD_NUMBER: _ClassVar[int]
    BEST_LABELS_FIELD_NUMBER: _ClassVar[int]
    BEST_LOG_PROBABILITIES_FIELD_NUMBER: _ClassVar[int]
    LOG_LIKELIHOODS_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    OUTCOMES_FIELD_NUMBER: _ClassVar[int]
    POSTERIORS_FIELD_NUMBER: _ClassVar[int]
    best_counts: _containers.RepeatedScalarFieldContainer[int]
    best_labels: IntRows
    best_log_probabilities: _containers.RepeatedScalarFieldContainer[float]
    log_likelihoods: _containers.RepeatedScalarFieldContainer[float]
    notes: _containers.RepeatedScalarFieldContainer[str]
    outcomes: _containers.RepeatedScalarFieldContainer[Outcome]
    posteriors: FloatRows
    def __init__(self, outcomes: _Optional[_Iterable[_Union[Outcome, str]]] = ..., log_likelihoods: _Optional[_Iterable[float]] = ..., posteriors: _Optional[_Union[FloatRows, _Mapping]] = ..., best_counts: _Optional[_Iterable[int]] = ..., best_labels: _Optional[_Union[IntRows, _Mapping]] = ..., best_log_probabilities: _Optional[_Iterable[float]] = ..., notes: _Optional[_Iterable[str]] = ...) -> None: ...

class Cases(_message.Message):
    __slots__ = ["labels", "shape", "shapes"]
    LABELS_FIELD_NUMBER: _ClassVar[int]
    SHAPES_FIELD_NUMBER: _ClassVar[int]
    SHAPE_FIELD_NUMBER: _ClassVar[int]
    labels: IntRows
    shape: _containers.RepeatedScalarFieldContainer[int]
    shapes: _containers.RepeatedCompositeFieldContainer[Shape]
    def __init__(self, shapes: _Optional[_Iterable[_Union[Shape, _Mapping]]] = ..., shape: _Optional[_Iterable[int]] = ..., labels: _Optional[_Union[IntRows, _Mapping]] = ...) -> None: ...

class Clue(_message.Message):
    __slots__ = ["denied", "wordings"]
    DENIED_FIELD_NUMBER: _ClassVar[int]
    WORDINGS_FIELD_NUMBER: _ClassVar[int]
    denied: bool
    wordings: _containers.RepeatedCompositeFieldContainer[Triple]
    def __init__(self, wordings: _Optional[_Iterable[_Union[Triple, _Mapping]]] = ..., denied: bool = ...) -> None: ...

class Concept(_message.Message):
    __slots__ = ["classes", "found", "name"]
    CLASSES_FIELD_NUMBER: _ClassVar[int]
    FOUND_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    classes: _containers.RepeatedScalarFieldContainer[str]
    found: int
    name: str
    def __init__(self, name: _Optional[str] = ..., classes: _Optional[_Iterable[str]] = ..., found: _Optional[int] = ...) -> None: ...

class Config(_message.Message):
    __slots__ = ["effort", "options_json", "scratch", "threads", "trusted"]
    EFFORT_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_JSON_FIELD_NUMBER: _ClassVar[int]
    SCRATCH_FIELD_NUMBER: _ClassVar[int]
    THREADS_FIELD_NUMBER: _ClassVar[int]
    TRUSTED_FIELD_NUMBER: _ClassVar[int]
    effort: str
    options_json: str
    scratch: bytes
    threads: int
    trusted: bool
    def __init__(self, options_json: _Optional[str] = ..., effort: _Optional[str] = ..., threads: _Optional[int] = ..., scratch: _Optional[bytes] = ..., trusted: bool = ...) -> None: ...

class CreateRequest(_message.Message):
    __slots__ = ["heads", "items", "labels", "rows", "seed"]
    HEADS_FIELD_NUMBER: _ClassVar[int]
    ITEMS_FIELD_NUMBER: _ClassVar[int]
    LABELS_FIELD_NUMBER: _ClassVar[int]
    ROWS_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    heads: _containers.RepeatedScalarFieldContainer[int]
    items: Items
    labels: int
    rows: _containers.RepeatedScalarFieldContainer[int]
    seed: int
    def __init__(self, items: _Optional[_Union[Items, _Mapping]] = ..., rows: _Optional[_Iterable[int]] = ..., heads: _Optional[_Iterable[int]] = ..., seed: _Optional[int] = ..., labels: _Optional[int] = ...) -> None: ...

class DeduceRequest(_message.Message):
    __slots__ = ["cases", "knowledge"]
    CASES_FIELD_NUMBER: _ClassVar[int]
    KNOWLEDGE_FIELD_NUMBER: _ClassVar[int]
    cases: Cases
    knowledge: Knowledge
    def __init__(self, knowledge: _Optional[_Union[Knowledge, _Mapping]] = ..., cases: _Optional[_Union[Cases, _Mapping]] = ...) -> None: ...

class DeduceResponse(_message.Message):
    __slots__ = ["atoms", "targets", "violated"]
    ATOMS_FIELD_NUMBER: _ClassVar[int]
    TARGETS_FIELD_NUMBER: _ClassVar[int]
    VIOLATED_FIELD_NUMBER: _ClassVar[int]
    atoms: _containers.RepeatedScalarFieldContainer[str]
    targets: IntRows
    violated: _containers.RepeatedScalarFieldContainer[bool]
    def __init__(self, atoms: _Optional[_Iterable[str]] = ..., targets: _Optional[_Union[IntRows, _Mapping]] = ..., violated: _Optional[_Iterable[bool]] = ...) -> None: ...

class Description(_message.Message):
    __slots__ = ["capabilities", "device", "name", "options", "programs", "runtime", "service", "summary", "version"]
    CAPABILITIES_FIELD_NUMBER: _ClassVar[int]
    DEVICE_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    PROGRAMS_FIELD_NUMBER: _ClassVar[int]
    RUNTIME_FIELD_NUMBER: _ClassVar[int]
    SERVICE_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    capabilities: _containers.RepeatedScalarFieldContainer[str]
    device: str
    name: str
    options: _containers.RepeatedCompositeFieldContainer[Option]
    programs: _containers.RepeatedScalarFieldContainer[bytes]
    runtime: str
    service: str
    summary: str
    version: str
    def __init__(self, name: _Optional[str] = ..., version: _Optional[str] = ..., service: _Optional[str] = ..., summary: _Optional[str] = ..., options: _Optional[_Iterable[_Union[Option, _Mapping]]] = ..., capabilities: _Optional[_Iterable[str]] = ..., device: _Optional[str] = ..., runtime: _Optional[str] = ..., programs: _Optional[_Iterable[bytes]] = ...) -> None: ...

class DetectRequest(_message.Message):
    __slots__ = ["classes", "holdout", "max_groups", "pool", "reference", "seed"]
    CLASSES_FIELD_NUMBER: _ClassVar[int]
    HOLDOUT_FIELD_NUMBER: _ClassVar[int]
    MAX_GROUPS_FIELD_NUMBER: _ClassVar[int]
    POOL_FIELD_NUMBER: _ClassVar[int]
    REFERENCE_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    classes: int
    holdout: Sample
    max_groups: int
    pool: Sample
    reference: Sample
    seed: int
    def __init__(self, reference: _Optional[_Union[Sample, _Mapping]] = ..., holdout: _Optional[_Union[Sample, _Mapping]] = ..., pool: _Optional[_Union[Sample, _Mapping]] = ..., classes: _Optional[int] = ..., max_groups: _Optional[int] = ..., seed: _Optional[int] = ...) -> None: ...

class DetectResponse(_message.Message):
    __slots__ = ["groupings", "marked", "scores", "share"]
    GROUPINGS_FIELD_NUMBER: _ClassVar[int]
    MARKED_FIELD_NUMBER: _ClassVar[int]
    SCORES_FIELD_NUMBER: _ClassVar[int]
    SHARE_FIELD_NUMBER: _ClassVar[int]
    groupings: IntRows
    marked: _containers.RepeatedScalarFieldContainer[int]
    scores: _containers.RepeatedScalarFieldContainer[float]
    share: float
    def __init__(self, scores: _Optional[_Iterable[float]] = ..., share: _Optional[float] = ..., marked: _Optional[_Iterable[int]] = ..., groupings: _Optional[_Union[IntRows, _Mapping]] = ...) -> None: ...

class Empty(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class Examples(_message.Message):
    __slots__ = ["beliefs", "observation", "observations", "shape", "shapes"]
    BELIEFS_FIELD_NUMBER: _ClassVar[int]
    OBSERVATIONS_FIELD_NUMBER: _ClassVar[int]
    OBSERVATION_FIELD_NUMBER: _ClassVar[int]
    SHAPES_FIELD_NUMBER: _ClassVar[int]
    SHAPE_FIELD_NUMBER: _ClassVar[int]
    beliefs: FloatRows
    observation: _containers.RepeatedScalarFieldContainer[int]
    observations: _containers.RepeatedCompositeFieldContainer[Observation]
    shape: _containers.RepeatedScalarFieldContainer[int]
    shapes: _containers.RepeatedCompositeFieldContainer[Shape]
    def __init__(self, shapes: _Optional[_Iterable[_Union[Shape, _Mapping]]] = ..., observations: _Optional[_Iterable[_Union[Observation, _Mapping]]] = ..., shape: _Optional[_Iterable[int]] = ..., observation: _Optional[_Iterable[int]] = ..., beliefs: _Optional[_Union[FloatRows, _Mapping]] = ...) -> None: ...

class File(_message.Message):
    __slots__ = ["path"]
    PATH_FIELD_NUMBER: _ClassVar[int]
    path: bytes
    def __init__(self, path: _Optional[bytes] = ...) -> None: ...

class FloatRows(_message.Message):
    __slots__ = ["lengths", "values"]
    LENGTHS_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    lengths: _containers.RepeatedScalarFieldContainer[int]
    values: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, lengths: _Optional[_Iterable[int]] = ..., values: _Optional[_Iterable[float]] = ...) -> None: ...

class Folder(_message.Message):
    __slots__ = ["path"]
    PATH_FIELD_NUMBER: _ClassVar[int]
    path: bytes
    def __init__(self, path: _Optional[bytes] = ...) -> None: ...

class GrowRequest(_message.Message):
    __slots__ = ["head", "origins", "seed"]
    HEAD_FIELD_NUMBER: _ClassVar[int]
    ORIGINS_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    head: int
    origins: _containers.RepeatedScalarFieldContainer[int]
    seed: int
    def __init__(self, head: _Optional[int] = ..., origins: _Optional[_Iterable[int]] = ..., seed: _Optional[int] = ...) -> None: ...

class Hypothesis(_message.Message):
    __slots__ = ["cost", "rules"]
    COST_FIELD_NUMBER: _ClassVar[int]
    RULES_FIELD_NUMBER: _ClassVar[int]
    cost: float
    rules: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, rules: _Optional[_Iterable[str]] = ..., cost: _Optional[float] = ...) -> None: ...

class InduceRequest(_message.Message):
    __slots__ = ["abstains", "bias", "examples", "exclusive", "forbidden", "hints", "knowledge", "log_chances", "noise", "pinned", "preserve", "symbolic", "timeout_nanoseconds", "transcripts", "weights"]
    ABSTAINS_FIELD_NUMBER: _ClassVar[int]
    BIAS_FIELD_NUMBER: _ClassVar[int]
    EXAMPLES_FIELD_NUMBER: _ClassVar[int]
    EXCLUSIVE_FIELD_NUMBER: _ClassVar[int]
    FORBIDDEN_FIELD_NUMBER: _ClassVar[int]
    HINTS_FIELD_NUMBER: _ClassVar[int]
    KNOWLEDGE_FIELD_NUMBER: _ClassVar[int]
    LOG_CHANCES_FIELD_NUMBER: _ClassVar[int]
    NOISE_FIELD_NUMBER: _ClassVar[int]
    PINNED_FIELD_NUMBER: _ClassVar[int]
    PRESERVE_FIELD_NUMBER: _ClassVar[int]
    SYMBOLIC_FIELD_NUMBER: _ClassVar[int]
    TIMEOUT_NANOSECONDS_FIELD_NUMBER: _ClassVar[int]
    TRANSCRIPTS_FIELD_NUMBER: _ClassVar[int]
    WEIGHTS_FIELD_NUMBER: _ClassVar[int]
    abstains: bool
    bias: Source
    examples: Examples
    exclusive: bool
    forbidden: _containers.RepeatedScalarFieldContainer[str]
    hints: _containers.RepeatedScalarFieldContainer[str]
    knowledge: Knowledge
    log_chances: _containers.RepeatedScalarFieldContainer[float]
    noise: float
    pinned: _containers.RepeatedScalarFieldContainer[str]
    preserve: bool
    symbolic: SymbolicTask
    timeout_nanoseconds: int
    transcripts: bytes
    weights: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, knowledge: _Optional[_Union[Knowledge, _Mapping]] = ..., bias: _Optional[_Union[Source, _Mapping]] = ..., examples: _Optional[_Union[Examples, _Mapping]] = ..., weights: _Optional[_Iterable[float]] = ..., log_chances: _Optional[_Iterable[float]] = ..., noise: _Optional[float] = ..., exclusive: bool = ..., preserve: bool = ..., pinned: _Optional[_Iterable[str]] = ..., forbidden: _Optional[_Iterable[str]] = ..., hints: _Optional[_Iterable[str]] = ..., timeout_nanoseconds: _Optional[int] = ..., abstains: bool = ..., symbolic: _Optional[_Union[SymbolicTask, _Mapping]] = ..., transcripts: _Optional[bytes] = ...) -> None: ...

class InduceResponse(_message.Message):
    __slots__ = ["failure", "hypotheses", "limits", "outcome", "solver", "timed_out"]
    FAILURE_FIELD_NUMBER: _ClassVar[int]
    HYPOTHESES_FIELD_NUMBER: _ClassVar[int]
    LIMITS_FIELD_NUMBER: _ClassVar[int]
    OUTCOME_FIELD_NUMBER: _ClassVar[int]
    SOLVER_FIELD_NUMBER: _ClassVar[int]
    TIMED_OUT_FIELD_NUMBER: _ClassVar[int]
    failure: bytes
    hypotheses: _containers.RepeatedCompositeFieldContainer[Hypothesis]
    limits: _containers.RepeatedScalarFieldContainer[str]
    outcome: Outcome
    solver: bytes
    timed_out: bool
    def __init__(self, outcome: _Optional[_Union[Outcome, str]] = ..., hypotheses: _Optional[_Iterable[_Union[Hypothesis, _Mapping]]] = ..., timed_out: bool = ..., limits: _Optional[_Iterable[str]] = ..., solver: _Optional[bytes] = ..., failure: _Optional[bytes] = ...) -> None: ...

class IntRows(_message.Message):
    __slots__ = ["lengths", "values"]
    LENGTHS_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    lengths: _containers.RepeatedScalarFieldContainer[int]
    values: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, lengths: _Optional[_Iterable[int]] = ..., values: _Optional[_Iterable[int]] = ...) -> None: ...

class Items(_message.Message):
    __slots__ = ["channels", "count", "height", "path", "type", "width"]
    CHANNELS_FIELD_NUMBER: _ClassVar[int]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    HEIGHT_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    WIDTH_FIELD_NUMBER: _ClassVar[int]
    channels: int
    count: int
    height: int
    path: bytes
    type: str
    width: int
    def __init__(self, path: _Optional[bytes] = ..., count: _Optional[int] = ..., channels: _Optional[int] = ..., height: _Optional[int] = ..., width: _Optional[int] = ..., type: _Optional[str] = ...) -> None: ...

class Knowledge(_message.Message):
    __slots__ = ["concepts", "dialect", "sources", "targets"]
    CONCEPTS_FIELD_NUMBER: _ClassVar[int]
    DIALECT_FIELD_NUMBER: _ClassVar[int]
    SOURCES_FIELD_NUMBER: _ClassVar[int]
    TARGETS_FIELD_NUMBER: _ClassVar[int]
    concepts: _containers.RepeatedCompositeFieldContainer[Concept]
    dialect: str
    sources: _containers.RepeatedCompositeFieldContainer[Source]
    targets: _containers.RepeatedCompositeFieldContainer[Predicate]
    def __init__(self, dialect: _Optional[str] = ..., sources: _Optional[_Iterable[_Union[Source, _Mapping]]] = ..., concepts: _Optional[_Iterable[_Union[Concept, _Mapping]]] = ..., targets: _Optional[_Iterable[_Union[Predicate, _Mapping]]] = ...) -> None: ...

class Match(_message.Message):
    __slots__ = ["basis", "entity", "evidence", "iri", "score"]
    BASIS_FIELD_NUMBER: _ClassVar[int]
    ENTITY_FIELD_NUMBER: _ClassVar[int]
    EVIDENCE_FIELD_NUMBER: _ClassVar[int]
    IRI_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    basis: str
    entity: str
    evidence: _containers.RepeatedCompositeFieldContainer[Support]
    iri: str
    score: float
    def __init__(self, entity: _Optional[str] = ..., iri: _Optional[str] = ..., score: _Optional[float] = ..., basis: _Optional[str] = ..., evidence: _Optional[_Iterable[_Union[Support, _Mapping]]] = ...) -> None: ...

class Matrix(_message.Message):
    __slots__ = ["columns", "values"]
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    columns: int
    values: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, columns: _Optional[int] = ..., values: _Optional[_Iterable[float]] = ...) -> None: ...

class NameRequest(_message.Message):
    __slots__ = ["files", "offers_vectors", "queries", "seed", "start", "texts", "vectors"]
    FILES_FIELD_NUMBER: _ClassVar[int]
    OFFERS_VECTORS_FIELD_NUMBER: _ClassVar[int]
    QUERIES_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    TEXTS_FIELD_NUMBER: _ClassVar[int]
    VECTORS_FIELD_NUMBER: _ClassVar[int]
    files: _containers.RepeatedScalarFieldContainer[bytes]
    offers_vectors: bool
    queries: _containers.RepeatedCompositeFieldContainer[Query]
    seed: int
    start: _containers.RepeatedScalarFieldContainer[str]
    texts: _containers.RepeatedScalarFieldContainer[str]
    vectors: Matrix
    def __init__(self, files: _Optional[_Iterable[bytes]] = ..., start: _Optional[_Iterable[str]] = ..., queries: _Optional[_Iterable[_Union[Query, _Mapping]]] = ..., seed: _Optional[int] = ..., offers_vectors: bool = ..., texts: _Optional[_Iterable[str]] = ..., vectors: _Optional[_Union[Matrix, _Mapping]] = ...) -> None: ...

class NameResponse(_message.Message):
    __slots__ = ["rankings", "texts"]
    RANKINGS_FIELD_NUMBER: _ClassVar[int]
    TEXTS_FIELD_NUMBER: _ClassVar[int]
    rankings: _containers.RepeatedCompositeFieldContainer[Ranking]
    texts: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, rankings: _Optional[_Iterable[_Union[Ranking, _Mapping]]] = ..., texts: _Optional[_Iterable[str]] = ...) -> None: ...

class Observation(_message.Message):
    __slots__ = ["predicates", "true_atoms"]
    PREDICATES_FIELD_NUMBER: _ClassVar[int]
    TRUE_ATOMS_FIELD_NUMBER: _ClassVar[int]
    predicates: _containers.RepeatedCompositeFieldContainer[Predicate]
    true_atoms: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, predicates: _Optional[_Iterable[_Union[Predicate, _Mapping]]] = ..., true_atoms: _Optional[_Iterable[str]] = ...) -> None: ...

class Option(_message.Message):
    __slots__ = ["default_json", "help", "local", "name", "path", "runs_code"]
    DEFAULT_JSON_FIELD_NUMBER: _ClassVar[int]
    HELP_FIELD_NUMBER: _ClassVar[int]
    LOCAL_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    RUNS_CODE_FIELD_NUMBER: _ClassVar[int]
    default_json: str
    help: str
    local: bool
    name: str
    path: bool
    runs_code: bool
    def __init__(self, name: _Optional[str] = ..., default_json: _Optional[str] = ..., help: _Optional[str] = ..., runs_code: bool = ..., path: bool = ..., local: bool = ...) -> None: ...

class Peer(_message.Message):
    __slots__ = ["clues", "name"]
    CLUES_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    clues: _containers.RepeatedCompositeFieldContainer[Clue]
    name: str
    def __init__(self, name: _Optional[str] = ..., clues: _Optional[_Iterable[_Union[Clue, _Mapping]]] = ...) -> None: ...

class Predicate(_message.Message):
    __slots__ = ["arity", "name"]
    ARITY_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    arity: int
    name: str
    def __init__(self, name: _Optional[str] = ..., arity: _Optional[int] = ...) -> None: ...

class PredictRequest(_message.Message):
    __slots__ = ["embed", "items", "rows"]
    EMBED_FIELD_NUMBER: _ClassVar[int]
    ITEMS_FIELD_NUMBER: _ClassVar[int]
    ROWS_FIELD_NUMBER: _ClassVar[int]
    embed: bool
    items: Items
    rows: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, items: _Optional[_Union[Items, _Mapping]] = ..., rows: _Optional[_Iterable[int]] = ..., embed: bool = ...) -> None: ...

class PredictResponse(_message.Message):
    __slots__ = ["embeddings", "probabilities"]
    EMBEDDINGS_FIELD_NUMBER: _ClassVar[int]
    PROBABILITIES_FIELD_NUMBER: _ClassVar[int]
    embeddings: Matrix
    probabilities: Matrix
    def __init__(self, probabilities: _Optional[_Union[Matrix, _Mapping]] = ..., embeddings: _Optional[_Union[Matrix, _Mapping]] = ...) -> None: ...

class Proof(_message.Message):
    __slots__ = ["literal", "position", "premises", "rule"]
    LITERAL_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    PREMISES_FIELD_NUMBER: _ClassVar[int]
    RULE_FIELD_NUMBER: _ClassVar[int]
    literal: str
    position: bytes
    premises: _containers.RepeatedCompositeFieldContainer[Proof]
    rule: str
    def __init__(self, literal: _Optional[str] = ..., rule: _Optional[str] = ..., position: _Optional[bytes] = ..., premises: _Optional[_Iterable[_Union[Proof, _Mapping]]] = ...) -> None: ...

class ProveResponse(_message.Message):
    __slots__ = ["proofs"]
    PROOFS_FIELD_NUMBER: _ClassVar[int]
    proofs: _containers.RepeatedCompositeFieldContainer[Proof]
    def __init__(self, proofs: _Optional[_Iterable[_Union[Proof, _Mapping]]] = ...) -> None: ...

class Query(_message.Message):
    __slots__ = ["clues", "kind", "peers"]
    CLUES_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    PEERS_FIELD_NUMBER: _ClassVar[int]
    clues: _containers.RepeatedCompositeFieldContainer[Clue]
    kind: str
    peers: _containers.RepeatedCompositeFieldContainer[Peer]
    def __init__(self, clues: _Optional[_Iterable[_Union[Clue, _Mapping]]] = ..., kind: _Optional[str] = ..., peers: _Optional[_Iterable[_Union[Peer, _Mapping]]] = ...) -> None: ...

class Ranking(_message.Message):
    __slots__ = ["matches", "method", "note"]
    MATCHES_FIELD_NUMBER: _ClassVar[int]
    METHOD_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    matches: _containers.RepeatedCompositeFieldContainer[Match]
    method: str
    note: str
    def __init__(self, matches: _Optional[_Iterable[_Union[Match, _Mapping]]] = ..., note: _Optional[str] = ..., method: _Optional[str] = ...) -> None: ...

class Sample(_message.Message):
    __slots__ = ["embeddings", "labels", "probabilities"]
    EMBEDDINGS_FIELD_NUMBER: _ClassVar[int]
    LABELS_FIELD_NUMBER: _ClassVar[int]
    PROBABILITIES_FIELD_NUMBER: _ClassVar[int]
    embeddings: Matrix
    labels: _containers.RepeatedScalarFieldContainer[int]
    probabilities: Matrix
    def __init__(self, embeddings: _Optional[_Union[Matrix, _Mapping]] = ..., probabilities: _Optional[_Union[Matrix, _Mapping]] = ..., labels: _Optional[_Iterable[int]] = ...) -> None: ...

class Shape(_message.Message):
    __slots__ = ["context", "slots"]
    CONTEXT_FIELD_NUMBER: _ClassVar[int]
    SLOTS_FIELD_NUMBER: _ClassVar[int]
    context: bytes
    slots: _containers.RepeatedCompositeFieldContainer[Slot]
    def __init__(self, slots: _Optional[_Iterable[_Union[Slot, _Mapping]]] = ..., context: _Optional[bytes] = ...) -> None: ...

class Slot(_message.Message):
    __slots__ = ["concepts", "name"]
    CONCEPTS_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    concepts: _containers.RepeatedScalarFieldContainer[int]
    name: str
    def __init__(self, name: _Optional[str] = ..., concepts: _Optional[_Iterable[int]] = ...) -> None: ...

class Source(_message.Message):
    __slots__ = ["name", "text"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    name: bytes
    text: bytes
    def __init__(self, name: _Optional[bytes] = ..., text: _Optional[bytes] = ...) -> None: ...

class Support(_message.Message):
    __slots__ = ["edge", "supports"]
    EDGE_FIELD_NUMBER: _ClassVar[int]
    SUPPORTS_FIELD_NUMBER: _ClassVar[int]
    edge: Triple
    supports: str
    def __init__(self, edge: _Optional[_Union[Triple, _Mapping]] = ..., supports: _Optional[str] = ...) -> None: ...

class SymbolicTask(_message.Message):
    __slots__ = ["exclusions", "inclusions", "lengths", "negative", "prefer_exact", "text", "trusted", "weights"]
    EXCLUSIONS_FIELD_NUMBER: _ClassVar[int]
    INCLUSIONS_FIELD_NUMBER: _ClassVar[int]
    LENGTHS_FIELD_NUMBER: _ClassVar[int]
    NEGATIVE_FIELD_NUMBER: _ClassVar[int]
    PREFER_EXACT_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    TRUSTED_FIELD_NUMBER: _ClassVar[int]
    WEIGHTS_FIELD_NUMBER: _ClassVar[int]
    exclusions: _containers.RepeatedScalarFieldContainer[int]
    inclusions: _containers.RepeatedScalarFieldContainer[int]
    lengths: _containers.RepeatedScalarFieldContainer[int]
    negative: _containers.RepeatedScalarFieldContainer[bool]
    prefer_exact: bool
    text: bytes
    trusted: bool
    weights: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, text: _Optional[bytes] = ..., lengths: _Optional[_Iterable[int]] = ..., inclusions: _Optional[_Iterable[int]] = ..., exclusions: _Optional[_Iterable[int]] = ..., weights: _Optional[_Iterable[int]] = ..., negative: _Optional[_Iterable[bool]] = ..., prefer_exact: bool = ..., trusted: bool = ...) -> None: ...

class Texts(_message.Message):
    __slots__ = ["texts"]
    TEXTS_FIELD_NUMBER: _ClassVar[int]
    texts: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, texts: _Optional[_Iterable[str]] = ...) -> None: ...

class TrainRequest(_message.Message):
    __slots__ = ["cycle_done", "cycle_total", "items", "rows", "seed", "targets"]
    CYCLE_DONE_FIELD_NUMBER: _ClassVar[int]
    CYCLE_TOTAL_FIELD_NUMBER: _ClassVar[int]
    ITEMS_FIELD_NUMBER: _ClassVar[int]
    ROWS_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    TARGETS_FIELD_NUMBER: _ClassVar[int]
    cycle_done: int
    cycle_total: int
    items: Items
    rows: _containers.RepeatedScalarFieldContainer[int]
    seed: int
    targets: Matrix
    def __init__(self, items: _Optional[_Union[Items, _Mapping]] = ..., rows: _Optional[_Iterable[int]] = ..., targets: _Optional[_Union[Matrix, _Mapping]] = ..., cycle_done: _Optional[int] = ..., cycle_total: _Optional[int] = ..., seed: _Optional[int] = ...) -> None: ...

class TrainResponse(_message.Message):
    __slots__ = ["loss"]
    LOSS_FIELD_NUMBER: _ClassVar[int]
    loss: float
    def __init__(self, loss: _Optional[float] = ...) -> None: ...

class Triple(_message.Message):
    __slots__ = ["object", "relation", "subject"]
    OBJECT_FIELD_NUMBER: _ClassVar[int]
    RELATION_FIELD_NUMBER: _ClassVar[int]
    SUBJECT_FIELD_NUMBER: _ClassVar[int]
    object: str
    relation: str
    subject: str
    def __init__(self, subject: _Optional[str] = ..., relation: _Optional[str] = ..., object: _Optional[str] = ...) -> None: ...

class Outcome(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
