"""The few fields of GitHub's replies and payloads that localdost reads."""

from typing import Annotated

from pydantic import AliasPath, AwareDatetime, BaseModel, BeforeValidator, ConfigDict, Field

Sha = Annotated[str, Field(pattern=r"^[0-9a-f]{40}$")]
Text = Annotated[str, BeforeValidator(lambda value: value or "")]  # GitHub sends null for empty text
Number = Annotated[int, Field(gt=0, lt=2**31)]
Id = Annotated[int, Field(gt=0, lt=2**63)]  # what a database column holds
NO_COMMIT = "0" * 40


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True, validate_by_name=True)


class Account(Record):
    login: str


class Collaborator(Record):
    permission: str


class Label(Record):
    name: str


class RepositoryInfo(Record):
    id: int
    full_name: str
    default_branch: str = ""
    private: bool = False
    archived: bool = False


class Side(Record):
    ref: str
    sha: Sha
    repository_id: int | None = Field(None, validation_alias=AliasPath("repo", "id"))


class Pull(Record):
    number: Number
    state: str
    title: str
    body: Text = ""
    author: str = Field("ghost", validation_alias=AliasPath("user", "login"))
    draft: bool = False
    labels: list[Label] = []
    head: Side
    base: Side
    html_url: str
    updated_at: AwareDatetime
    merged_at: AwareDatetime | None = None
    merge_commit_sha: str | None = None

    @property
    def is_fork(self) -> bool:
        """A deleted fork has no repository at all."""
        return self.head.repository_id is None or self.head.repository_id != self.base.repository_id


class Comment(Record):
    id: Id
    node_id: str = ""
    body: Text = ""
    author: str = Field("ghost", validation_alias=AliasPath("user", "login"))
    html_url: str
    issue_url: str = Field(pattern=r"/[1-9][0-9]{0,8}$")
    created_at: AwareDatetime
    updated_at: AwareDatetime

    @property
    def number(self) -> int:
        return int(self.issue_url.rpartition("/")[2])


class Edit(Record):
    """From GraphQL, whose `diff` is the whole text after the edit. It is empty once someone deletes it."""

    body: Text = Field("", validation_alias="diff")
    updated_at: AwareDatetime = Field(validation_alias="editedAt")


class Branch(Record):
    ref: str
    sha: Sha = Field(validation_alias=AliasPath("object", "sha"))


class CheckRun(Record):
    id: int
    head_sha: Sha
    external_id: Text = ""
    status: str
    annotations_count: int = Field(0, validation_alias=AliasPath("output", "annotations_count"))


class Annotation(Record):
    path: str
    start_line: int
    end_line: int
    annotation_level: Text
    title: Text
    message: Text

    @property
    def identity(self) -> tuple[object, ...]:
        """Without the spacing, which GitHub need not give back as it was sent."""
        return self.path, self.start_line, self.annotation_level, *f"{self.title} {self.message}".split()


class Status(Record):
    context: str
    state: str
    description: Text = ""


class WorkflowRun(Record):
    id: int
    name: Text = ""
    head_sha: Sha
    workflow_id: int
    run_attempt: int = 1
    event: str
    status: Text = ""
    conclusion: Text = ""
    html_url: str


class Job(Record):
    id: int
    name: str
    conclusion: Text = ""
    html_url: Text = ""


class Artifact(Record):
    id: int
    name: str
    size_in_bytes: int
    expired: bool


class Installation(Record):
    id: int
    permissions: dict[str, str] = {}
    suspended_at: AwareDatetime | None = None


class AccessToken(Record):
    token: str = Field(repr=False)
    expires_at: AwareDatetime


class NewApp(Record):
    id: int
    slug: str
    html_url: str
    pem: str = Field(repr=False)
    webhook_secret: Text = Field("", repr=False)
