"""From a disease as someone names it to a target, or to nodes of the graph."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import polars as pl
import yaml
from rapidfuzz import fuzz, process

from kgtrace.cohort.codes import SHAPES, clean_code, dotted, table_system, title_of
from kgtrace.cohort.cohort import Code
from kgtrace.cohort.target_names import diseases, find_key
from kgtrace.cohort.targets import Target, find_built_in, load_targets
from kgtrace.evidence.answers import UnclearError
from kgtrace.evidence.sentences import listing, name_of
from kgtrace.graph.relations import CONDITION_TYPES
from kgtrace.linking.everyday_names import SAME
from kgtrace.linking.linker import Query
from kgtrace.linking.placement import place
from kgtrace.linking.titles import status_of, tidy
from kgtrace.linking.words import QUALIFIERS, Stems, in_sentence, stems
from kgtrace.schema import Coding, Link, Node
from kgtrace.tools.concepts import concept_named, concepts, drug_named, spelling
from kgtrace.tools.context import Context
from kgtrace.tools.state import Disease

_NAMES = yaml.safe_load(Path(__file__).with_name("loose_names.yaml").read_text("utf-8"))
_LOOSE: dict[Stems, list[str]] = {stems(word): keys for word, keys in _NAMES.items()}
_AILMENT = re.compile(r"(?i) (diseases?|disorders?|conditions?|problems?|troubles?|issues?|events?|complications?)$")
_OPTIONS = 5


class Diseases:
    """`titles` has the cohort's codes, the commonest first."""

    def __init__(self, context: Context, targets: Sequence[Target], titles: Mapping[Code, str | None]) -> None:
        self._context, self._lexicon, self._titles = context, context.lexicon, titles
        self._targets = {t.key: Disease(t.name, t.name, place(t, context.lexicon), t, t) for t in targets}
        self.systems: list[Coding] = [
            system for system, _ in Counter(code[0] for code in titles).most_common() if system in SHAPES
        ]
        self._by_name, self._defaults = _by_names(targets), _by_names(load_targets())
        self._titled = {stems(tidy(title)): title for title in reversed(list(titles.values())) if title}

    def of_target(self, key: str) -> Disease:
        return self._targets[key]

    def names_one(self, text: str) -> bool:
        """Whether these words, all of them, are a name that `resolve` knows or would ask about."""
        key, lowered = stems(text), text.lower()
        is_whole = len(key) > 1 or not (key in _LOOSE or _AILMENT.search(text))
        return bool(
            lowered in SAME
            or find_key(lowered)
            or spelling(text) in concepts()
            or lowered in self._other_nodes
            or (_AILMENT.search(text) and stems(_AILMENT.sub("", text)) in _LOOSE)
            or (is_whole and key in self._by_name)
            or (len(key) > 1 and key in self._titled)
            or self._lexicon.names_one(text)
        )

    @cached_property
    def words(self) -> list[str]:
        """Those of all names, the likeliest first, for correcting a misspelt one."""
        own = (name for d in self._targets.values() if d.target for name in (d.name, *d.target.synonyms))
        names = (
            *own,
            *SAME,
            *SAME.values(),
            *concepts(),
            *self._titled.values(),
            *self._lexicon.names,
            *self._other_nodes,
        )
        return list(dict.fromkeys(word for name in names for word in re.findall(r"[a-z]+", name.lower())))

    def code_in(self, text: str) -> Code | None:
        """The cohort's own system comes first: V and E codes exist in two."""
        typed, systems = text.strip().upper(), dict.fromkeys([*self.systems, "icd10", "icd9"])
        for system, code in ((system, clean_code(typed)) for system in systems if re.match(SHAPES[system], typed)):
            if (system, code) in self._titles or title_of(system, code):
                return system, code
        return None

    def title(self, code: Code) -> str | None:
        return self._titles.get(code) or title_of(*code)

    def in_records(self, phrase: str) -> Disease:
        """What to search a record for. "Diabetes" is every kind here, where a target of that name may be one kind."""
        if code := self.code_in(phrase):
            return self._of_code(code)
        if concept := concept_named(phrase):
            return concept
        if defined := _built_in_named(phrase):
            return Disease(defined.name, phrase, place(defined, self._lexicon), definition=defined)
        found, text = self.resolve(phrase), SAME.get(" ".join(phrase.lower().split()), phrase.strip())
        if found.nodes and found.nodes[0].type == "drug":
            return drug_named(text.lower())
        # A synonym may be a narrower disease: atrial flutter is not found by the codes of atrial fibrillation.
        return found if stems(found.name) == stems(text) else Disease(in_sentence(text), text, ())

    def fitted_for(self, phrase: str) -> list[str]:
        """The targets that a loose name such as "kidney" stands for."""
        bare = stems(_AILMENT.sub("", phrase))
        return [target.name for target in self._loosely(bare)] if bare in _LOOSE else []

    def resolve(self, phrase: str) -> Disease:
        """Raises `UnclearError` with the choices, unless the words mean one thing."""
        if code := self.code_in(phrase):
            return self._of_code(code)
        text = SAME.get(" ".join(phrase.lower().split()), phrase.strip())
        key, bare = stems(text), stems(_AILMENT.sub("", text))
        found = self._by_name.get(key, []) if bare not in _LOOSE else self._loosely(bare)
        nodes = tuple(self._lexicon.named(key))
        defined = _built_in_named(phrase)
        found = found or self._the_same_as(defined, [node for node in nodes if stems(node.name) == key])
        if len(found) > 1:
            raise self._which(phrase, [target.name for target in found])
        if found:
            return replace(self._targets[found[0].key], said=text)
        if defined:
            return Disease(defined.name, text, place(defined, self._lexicon), definition=defined)
        concept = concepts().get(spelling(phrase))
        definition = next(iter(self._defaults.get(key, ())), concept.definition if concept else None)
        if nodes:
            return Disease(name_of(nodes[0]), text, nodes, definition=definition)
        if node := self._other_nodes.get(text.lower()) or (text in self._context.graph and text):
            return Disease((known := self._context.graph.node(node)).name, text, (known,))
        if key in self._titled or self._lexicon.names_one(text) or text in SAME.values() or definition:
            return Disease(in_sentence(text), text, self._link(Query(text)).nodes, definition=definition)
        raise self._unknown(phrase, key)

    def _the_same_as(self, defined: Target | None, nodes: Sequence[Node]) -> list[Target]:
        """A disease with a definition of its own is no target that merely has its node among several."""
        fitted = [d for d in self._targets.values() if d.target]
        if defined is None:
            return [d.target for d in fitted if d.target and nodes and nodes[0] in d.nodes]
        named = [d.target for d in fitted if d.target and d.target.key == defined.key]
        named = named or self._by_name.get(stems(defined.name), [])
        return named or [
            d.target for d in fitted if d.target and defined.nodes and d.target.nodes[:1] == defined.nodes[:1]
        ]

    def code_for(self, disease: Disease, systems: Sequence[Coding]) -> Code | None:
        """The code by which this cohort's coders would most likely write it."""
        if disease.code:
            return disease.code
        # A node of the atlas may be named for a wider illness than was said, or in words that no code has.
        names = dict.fromkeys([disease.name] if disease.definition else [disease.said, disease.name])
        return next(filter(None, (self._code_named(name, disease, systems) for name in names)), None)

    def _code_named(self, called: str, disease: Disease, systems: Sequence[Coding]) -> Code | None:
        said, name, definition = stems(disease.said), stems(called), disease.definition
        ranked = []
        for number, (code, title) in enumerate(self._titles.items()):
            words = stems(tidy(title or ""))
            fits = definition.matches(*code, title) if definition and definition.covers(code[0]) else name <= words
            if fits and code[0] in systems and status_of(*code, title) == "current":
                ranked.append((not said <= words, not definition and len(words - name - QUALIFIERS), number, code))
        listed = self._lexicon.codes_for(Node(id="", name=called, type="disease"))
        from_tables = [(system, code) for system in systems for table, code in listed if table == table_system(system)]
        if ranked and not (min(ranked)[1] and from_tables):
            return min(ranked)[-1]
        prefixes = [(s, p) for s in systems for p in definition.codes.get(table_system(s), ())] if definition else []
        return next(
            iter([code for code in from_tables if not definition or definition.matches(*code)] or prefixes), None
        )

    def _of_code(self, code: Code) -> Disease:
        title, shown = self.title(code), dotted(*code)
        target = next((d.target for d in self._targets.values() if d.target and d.target.matches(*code, title)), None)
        nodes = self._link(Query(title, *code)).nodes
        return Disease(in_sentence(tidy(title)) if title else shown, shown, nodes, target, code=code)

    def _link(self, query: Query) -> Link:
        return self._context.linker.propose([query])[0].link

    def _loosely(self, word: Stems) -> list[Target]:
        """A target of the user's own counts by the built-in one whose node it shares."""
        ids = {node for key in _LOOSE[word] if (known := find_built_in(key)) for node in known.nodes}
        return [
            d.target for d in self._targets.values() if d.target and (ids & {*d.target.nodes} or word <= stems(d.name))
        ]

    @cached_property
    def _other_nodes(self) -> dict[str, str]:
        """Drugs by name. A gene's symbol is too often a word, so it needs "the gene" before it."""
        table = self._context.graph.table.filter(~pl.col("type").is_in(CONDITION_TYPES))
        rows = table.filter(pl.col("type").is_in(["drug", "exposure", "gene/protein"])).select("name", "id", "type")
        return {f"{'gene ' * (kind == 'gene/protein')}{name.lower()}": node for name, node, kind in rows.iter_rows()}

    def _unknown(self, phrase: str, key: Stems) -> UnclearError:
        lexicon = self._lexicon
        holding = [n for name, n in zip(lexicon.names, lexicon.numbers, strict=True) if key and key <= stems(name)]
        names = [d.name for d in self._targets.values() if key and key <= stems(d.name)]
        names += [name_of(lexicon.graph.at(n)) for n in sorted(holding, key=lambda n: -lexicon.graph.degrees[n])[:20]]
        near = process.extract(phrase, lexicon.names, scorer=fuzz.ratio, processor=str.lower, score_cutoff=75)
        if names := list(dict.fromkeys([*names, *(name for name, _, _ in near)])):
            return self._which(phrase, names[:_OPTIONS])
        return UnclearError(
            f'I know no disease called "{phrase}". Can you give another name for it, or its code?', phrase
        )

    def _which(self, phrase: str, names: list[str]) -> UnclearError:
        return UnclearError(f'By "{phrase}", do you mean {listing(names, "or")}?', phrase, tuple(names))


def _built_in_named(phrase: str) -> Target | None:
    """Of two meanings, the usual disease's: "CHF" is all heart failure, and not the CCS category of that name."""
    keys = list(filter(None, (find_key(phrase), find_key(SAME.get(" ".join(phrase.lower().split()), "")))))
    key = min(keys, key=lambda key: key not in diseases(), default=None)
    return find_built_in(key) if key else None


def _by_names(targets: Sequence[Target]) -> dict[Stems, list[Target]]:
    """A target's own name outranks another's synonym. Plain "diabetes" is every kind of it."""
    found: dict[Stems, list[Target]] = defaultdict(list)
    for target in targets:
        names = (*target.synonyms, target.key, re.sub(r" with(out)? .*", "", target.name))
        for key in dict.fromkeys(map(stems, names)):
            found[key].append(target)
    return dict(found) | {stems(target.name): [target] for target in targets}
