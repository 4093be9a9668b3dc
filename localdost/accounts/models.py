from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone


class Role(models.TextChoices):
    OWNER = "owner"
    ADMIN = "admin"
    TESTER = "tester"


GRANTED_ROLES = [(role.value, role.label) for role in (Role.TESTER, Role.ADMIN)]


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        # Phones capitalise the first letter.
        return self.get(username__iexact=username)

    def create_user(self, username: str, password: str | None = None, role: str = Role.TESTER) -> "User":
        user = self.model(username=username, role=role)
        user.set_password(password)
        user.save()
        return user


class User(AbstractBaseUser):
    username = models.CharField(max_length=150, unique=True, validators=[UnicodeUsernameValidator()])
    role = models.CharField(max_length=10, choices=Role, default=Role.TESTER)
    is_active = models.BooleanField(default=True)
    created_at = models.DateTimeField(auto_now_add=True)

    objects = UserManager()

    USERNAME_FIELD = "username"

    class Meta:
        constraints = [
            models.UniqueConstraint(Lower("username"), name="username_in_any_case"),
            models.UniqueConstraint(fields=["role"], condition=models.Q(role="owner"), name="one_owner"),
        ]

    @property
    def is_admin(self) -> bool:
        """May change watches, settings and credentials."""
        return self.role in (Role.OWNER, Role.ADMIN)

    @property
    def is_owner(self) -> bool:
        """May also invite people, change their roles and trust a repository."""
        return self.role == Role.OWNER


class ApiToken(models.Model):
    """Acts as its user, with whatever role they have at the time."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    ending = models.CharField(max_length=4)  # so that a person can tell which one a script holds
    read_only = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)
    last_used_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return self.name


class Invite(models.Model):
    """A link that creates one account. Using it deletes it."""

    note = models.CharField(max_length=100, blank=True)  # whom it is for
    role = models.CharField(max_length=10, choices=GRANTED_ROLES)
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.note or f"A new {self.role}"


class PasswordAttempt(models.Model):
    """A password that was wrong, or is still being checked."""

    counter = models.CharField(
        max_length=64, db_index=True
    )  # a digest: a username may be a mistyped password
    at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return f"Attempt at {self.at}"
