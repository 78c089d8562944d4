"""A job: settings checked and inputs read, with nothing yet written or asked of a model."""

from dataclasses import dataclass, replace
from pathlib import Path

from kgtrace.agents import PROMPT_VERSION, UNPROMPTED
from kgtrace.agents.calibration import Calibration
from kgtrace.agents.case_prompt import style_for
from kgtrace.agents.student.folder import Student, find_student
from kgtrace.agents.writer import Writer
from kgtrace.cohort.cases import Cases, make_cases
from kgtrace.cohort.cohort import Cohort
from kgtrace.cohort.observation import report_follow_up
from kgtrace.cohort.targets import Target
from kgtrace.epidemiology.knowledge import Epidemiology
from kgtrace.errors import InputError
from kgtrace.evidence.choices import Choices
from kgtrace.files.cache import remembered_digest, text_digest
from kgtrace.files.run_folder import RunInfo, versions_of
from kgtrace.graph.store import Graph, atlas
from kgtrace.linking.placement import place
from kgtrace.llm.address import NO_MODEL, Address, locate, named
from kgtrace.risk.predictor import Predictor
from kgtrace.risk.prior_model import prior_model
from kgtrace.risk.store import load_model, model_digest
from kgtrace.runs.ablations import Ablation, ablate
from kgtrace.runs.calibrating import calibration_of
from kgtrace.runs.risks import Risks, UsualRates, check_fits_run, count_trained_on, predictor_for
from kgtrace.runs.shared import blank_choices, borrow_choices
from kgtrace.runs.students import check_student_fits, lender_for
from kgtrace.runs.tracer import Tracer
from kgtrace.schema import Style
from kgtrace.settings import LabelSettings, TraceSettings
from kgtrace.tools.context import Context

# These may differ when a run is resumed. Those that name files are compared by content, among the inputs.
_FREE = {
    *("limit", "base_url", "scheduler", "allow_remote", "concurrency", "batch", "calibration"),
    *("student", "evidence", "risk", "xrefs", "synonyms", "links", "targets", *LabelSettings.model_fields),
}
_OF_RISK_MODEL = {"settings", "training_pairs", "validation_pairs"}
_LIBRARIES = ("kgtrace", "langgraph", "openai", "sentence-transformers", "torch", "transformers")


@dataclass(frozen=True)
class Job:
    settings: TraceSettings
    address: Address | None
    context: Context
    cases: Cases
    borrowed: Choices | None
    info: RunInfo
    risks: Risks | None
    student: Student | None = None
    ablation: Ablation | None = None
    calibration: Calibration | None = None

    def style(self, parameters: int | None) -> Style:
        asked = self.settings.style
        return self.student.card.style if self.student else style_for(parameters) if asked == "auto" else asked

    def tracer(self, style: Style, known: Choices | None = None) -> Tracer:
        """It starts from the choices that are `known`, or else borrowed."""
        settings, student = self.settings, self.student
        options = (settings.model, style, settings.gives_hints, settings.tool_calls)
        bare = settings.without_graph or (student and student.card.without_graph)
        choices, ablation = known or self.borrowed or blank_choices(self.context), "no-graph" if bare else self.ablation
        usual = None
        if style == "prose" and not student:
            epidemiology = Epidemiology([]) if ablation == "no-graph" else self.context.epidemiology
            usual = UsualRates(self.cases.targets, epidemiology, self.cases.cohort.definition)
        calibration = self.calibration or (student.card.chosen if student else None)
        writer = Writer(
            self.context,
            *options,
            student=student,
            score_only=settings.score_only,
            calibration=calibration,
            usual=usual,
        )
        return Tracer(writer, choices, self.cases.targets, self.borrowed is not None, ablation, self.risks)

    def precompute_code_weights(self) -> None:
        """Computes the risk model's weights for all these cases' codes at once."""
        if self.risks:
            self.risks.predictor.precompute(self.cases.titles())


def address_for(settings: TraceSettings) -> Address | None:
    """In batch mode kgtrace sends nothing, so the model has no place."""
    if not settings.batch:
        return locate(settings.model, settings.base_url, settings.allow_remote)
    if settings.base_url or settings.scheduler:
        raise InputError("--batch writes files and calls no server, so leave out --base-url and --scheduler.")
    if (address := named(settings.model)) is None:
        raise InputError("--batch needs a language model, such as --model openai/gpt-4o or vllm/<name>.")
    return address


def make_job(
    cohort: Cohort, graph: Graph, targets: list[Target], settings: TraceSettings, sources: dict[str, str]
) -> Job:
    address = address_for(settings)
    student = find_student(address, settings.student)
    if settings.score_only and address is None:
        raise InputError("--score-only asks a language model. For a risk model's scores alone, use `kgtrace predict`.")
    fitted = load_model(settings.risk) if settings.risk else None
    if fitted:
        check_fits_run(fitted.card, targets, settings.protocol)
    context = Context.of(graph, settings.protocol, settings)
    for target in targets:
        place(target, context.lexicon)
    context.leave_out_mined_from(cohort, settings.split_seed)
    cases = make_cases(cohort, targets, settings, settings.limit)
    if not len(cases):
        raise InputError(_why_empty(cohort, settings))
    report_follow_up(cohort.follow_up)
    borrowed = borrow_choices(settings.evidence, context, targets) if settings.evidence else None
    uses_effects = settings.protocol == "patient" and not settings.without_graph
    inputs = {
        "patients": cohort.digest,
        "graph": graph.digest,
        "atlas": atlas().digest if uses_effects else "",
        "targets": text_digest(*(target.model_dump_json() for target in targets)),
        **model_inputs(settings.model if address else NO_MODEL, student),
        "evidence": text_digest(*(borrowed.targets[t.key].model_dump_json() for t in targets)) if borrowed else "",
        "xrefs or synonyms": context.knowledge.digest,
        "risk model": model_digest(settings.risk) if settings.risk else "",
        "links": context.knowledge.corrections_digest,
        "student": "",
        "calibration": "",
    }
    info = RunInfo(
        settings=settings.model_dump(mode="json", exclude=_FREE)
        | {"targets": [target.key for target in targets]}
        | cohort.definition.model_dump(mode="json"),
        inputs=inputs,
        sources=sources,
        versions=versions_of(_LIBRARIES),
        definitions=[target.model_dump(mode="json") for target in targets],
        risk_model=fitted.card.model_dump(mode="json", include=_OF_RISK_MODEL) if fitted else {},
    )
    risks = Risks(predictor_for(fitted, context)) if fitted else None
    if risks and settings.without_graph:
        ablate(risks.predictor, "no-graph")
    if fitted and not fitted.private and count_trained_on(fitted, cohort, (v.patient_id for v in cases.visits_used)):
        raise InputError(
            "The risk model was trained on some of these patients, and its fits that left them out are not on this "
            "machine. Pass --split test, or point KGTRACE_PRIVATE at a copy of the private folder where it was fitted."
        )
    if uses_effects and not (fitted or address or context.epidemiology.is_empty):
        risks = Risks(Predictor(prior_model(targets, context.epidemiology.known(targets), cohort.definition)))
    job = Job(settings, address, context, cases, borrowed, info, risks)
    job = with_student(job, student) if student else job
    return with_calibration(job, settings.calibration.expanduser()) if settings.calibration else job


def model_inputs(model: str, student: Student | None) -> dict[str, str]:
    """The version of the prompts that a model reads, and its weights where they are a folder here."""
    files = (
        sorted(Path(model.removeprefix("hf/")).expanduser().glob("*.safetensors")) if model.startswith("hf/") else []
    )
    version = UNPROMPTED if student or model == NO_MODEL else PROMPT_VERSION
    return {"prompts": str(version), "weights": " ".join(map(remembered_digest, files))}


def with_calibration(job: Job, run: Path) -> Job:
    if job.info.settings["model"] in (NO_MODEL, "none/none"):
        raise InputError("--calibration is for a language model. To calibrate risks, use `kgtrace fit`.")
    calibration = calibration_of(run, job.info, [target.key for target in job.cases.targets])
    inputs = job.info.inputs | {"calibration": text_digest(calibration.model_dump_json())}
    return replace(job, calibration=calibration, info=job.info.model_copy(update={"inputs": inputs}))


def with_student(job: Job, student: Student) -> Job:
    settings, targets, borrowed = job.settings, job.cases.targets, job.borrowed
    check_student_fits(student, targets, settings.protocol, explain=not settings.score_only)
    student = student.among(job.cases.cohort)
    if borrowed is None and (lender := lender_for(student, job.context, targets)):
        borrowed = borrow_choices(lender, job.context, targets)
    info = job.info.model_copy(update={"inputs": job.info.inputs | {"student": student.digest}})
    return replace(job, student=student, borrowed=borrowed, info=info)


def _why_empty(cohort: Cohort, settings: TraceSettings) -> str:
    design = cohort.definition
    if design.at or design.washout or design.followed or design.new_onset:
        return f"There are no cases with {design.flags} and --split {settings.split}. `kgtrace cohort` shows why."
    if settings.visits == "pairs" and not cohort.index["paired"].any():
        return "There are no cases: no patient has two visits in a row. Pass --visits last to trace without labels."
    return (
        f"There are no cases: no visit is left with --split {settings.split}, --visits {settings.visits} "
        "and the sizes given. Widen one of them."
    )
