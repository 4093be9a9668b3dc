"""Makes up a shop of any size, as a Next.js or a Django repository whose last two commits edit it."""

import random
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path
from string import Template

FEATURES_IN_A_SECTION = 20
THINGS = ("order", "invoice", "voucher", "parcel", "review", "supplier", "refund", "basket", "ticket", "plan")

NEXT_SHARED = {
    "package.json": """{"name": "shop", "scripts": {"test": "vitest run"},
 "dependencies": {"next": "15.0.0", "react": "19.0.0"},
 "devDependencies": {"vitest": "3.0.0", "@playwright/test": "1.50.0"}}
""",
    "tsconfig.json": '{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}\n',
    "src/app/layout.tsx": "export default ({ children }) => <body>{children}</body>;\n",
    "src/ui/button.tsx": "export function Button(props) {\n  return <button {...props} />;\n}\n",
    "src/ui/index.ts": 'export * from "./button";\n',
    "src/lib/db.ts": "export const db = new Proxy({}, { get: (_, table) => globalThis.tables[table] });\n",
}
NEXT_FEATURE = {
    "src/features/$section/$name/types.ts": """export interface $Name {
  id: string;
  title: string;
  price: number;
  quantity: number;
}

export const ${name}PageSize = $number;
""",
    "src/features/$section/$name/pricing.ts": """import type { $Name } from "./types";
import { ${other}Fee } from "@/features/$section/$other";

export function ${name}Fee(amount: number): number {
  return Math.round(amount * 0.03);
}

export function ${name}Total(items: $Name[]): number {
  const sum = items.reduce((total, item) => total + item.price * item.quantity, 0);
  if (sum > $number) {
    return sum;
  }
  return sum + ${other}Fee(sum);
}
""",
    "src/features/$section/$name/store.ts": """import { db } from "@/lib/db";
import { type $Name, ${name}PageSize } from "./types";

export async function list$Name(owner: string): Promise<$Name[]> {
  return db.$name.findMany({ where: { owner }, take: ${name}PageSize });
}

export async function save$Name(item: $Name): Promise<$Name> {
  if (item.quantity > $number) {
    throw new Error("Too many for $name");
  }
  return db.$name.create({ data: item });
}
""",
    "src/features/$section/$name/list.tsx": """import { useState } from "react";
import { Button } from "@/ui";
import { ${name}Total } from "./pricing";

export function ${Name}List({ items }) {
  const [open, setOpen] = useState(false);
  return (
    <section data-testid="$name-list">
      <h2>$label</h2>
      {open && items.map((item) => <p key={item.id}>{item.title}</p>)}
      <output>{${name}Total(items)}</output>
      <Button onClick={() => setOpen(!open)}>Show more</Button>
    </section>
  );
}
""",
    "src/features/$section/$name/index.ts": """export * from "./pricing";
export * from "./store";
export { ${Name}List } from "./list";
""",
    "src/app/$section/$name/[id]/page.tsx": """\
import { ${Name}List, list$Name } from "@/features/$section/$name";

export default async function Page({ params }) {
  const items = await list$Name(params.id);
  return <${Name}List items={items.slice(0, $number)} />;
}
""",
    "src/app/api/$section/$name/route.ts": """import { save$Name } from "@/features/$section/$name";

export async function POST(request: Request) {
  const saved = await save$Name(await request.json());
  return Response.json({ id: saved.id, keptDays: $number }, { status: 201 });
}
""",
    "src/features/$section/$name/pricing.test.ts": """import { expect, it } from "vitest";
import { ${name}Total } from "./pricing";

it("adds up one $name", () => {
  expect(${name}Total([{ id: "a", title: "A", price: 500, quantity: 2 }])).toBe(1000);
});
""",
    "src/features/$section/$name/list.test.tsx": """import { render, screen } from "@testing-library/react";
import { expect, it } from "vitest";
import { ${Name}List } from "./list";

it("shows the heading", () => {
  render(<${Name}List items={[]} />);
  expect(screen.getByText("$label")).toBeVisible();
});
""",
    "e2e/$section/$name.spec.ts": """import { expect, test } from "@playwright/test";

test("opens $name", async ({ page }) => {
  await page.goto("/$section/$name/7");
  await page.getByRole("button", { name: "Show more" }).click();
  await expect(page.getByTestId("$name-list")).toContainText("$label");
});
""",
}

DJANGO_SHARED = {
    "pyproject.toml": '[project]\nname = "shop"\nversion = "1"\ndependencies = ["django"]\n',
    "manage.py": 'import os\n\nos.environ.setdefault("DJANGO_SETTINGS_MODULE", "shop.settings")\n',
    "shop/__init__.py": "",
    "shop/settings.py": 'ROOT_URLCONF = "shop.urls"\nINSTALLED_APPS = ["django.contrib.auth"]\n',
    "shop/money.py": "def rounded(amount):\n    return round(amount, 2)\n",
    "templates/base.html": "<html><body>{% block content %}{% endblock %}</body></html>\n",
}
DJANGO_FEATURE = {
    "shop/$section/$name/__init__.py": "",
    "shop/$section/$name/models.py": """from django.db import models


class $Name(models.Model):
    title = models.CharField(max_length=$number)
    price = models.IntegerField()
    quantity = models.IntegerField(default=1)

    def cost(self):
        return self.price * self.quantity
""",
    "shop/$section/$name/pricing.py": """from shop.$section.$other import pricing
from shop.money import rounded


def ${name}_fee(amount):
    return rounded(amount * 0.03)


def ${name}_total(items):
    amount = sum(item.cost() for item in items)
    if amount > $number:
        return amount
    return amount + pricing.${other}_fee(amount)
""",
    "shop/$section/$name/forms.py": """from django import forms

from .models import $Name


class ${Name}Form(forms.ModelForm):
    class Meta:
        model = $Name
        fields = ["title", "price", "quantity"]

    def clean_quantity(self):
        if self.cleaned_data["quantity"] > $number:
            raise forms.ValidationError("Too many for $name")
        return self.cleaned_data["quantity"]
""",
    "shop/$section/$name/views.py": """from django.http import JsonResponse
from django.shortcuts import render

from .forms import ${Name}Form
from .models import $Name
from .pricing import ${name}_total


def detail(request, pk):
    items = $Name.objects.filter(pk__gte=pk)[:$number]
    return render(request, "$name/detail.html", {"items": items, "total": ${name}_total(items)})


def create(request):
    form = ${Name}Form(request.POST)
    if not form.is_valid():
        return JsonResponse({"errors": form.errors}, status=400)
    return JsonResponse({"id": form.save().pk}, status=201)
""",
    "shop/$section/$name/urls.py": """from django.urls import path

from . import views

app_name = "$name"
urlpatterns = [
    path("<int:pk>/", views.detail, name="detail"),
    path("new/", views.create, name="create"),
]
""",
    "shop/$section/$name/templates/$name/detail.html": """{% extends "base.html" %}
{% block content %}
<h2>$label</h2>
{% for item in items %}<p>{{ item.title }}</p>{% endfor %}
<output>{{ total }}</output>
<a href="{% url '$name:create' %}">Add one</a>
{% endblock %}
""",
    "shop/$section/$name/tests/__init__.py": "",
    "shop/$section/$name/tests/test_pricing.py": """from ..models import $Name
from ..pricing import ${name}_total


def test_adds_up():
    assert ${name}_total([$Name(price=500, quantity=2)]) == 1000
""",
    "shop/$section/$name/tests/test_views.py": """from django.test import TestCase
from django.urls import reverse


class ${Name}Tests(TestCase):
    def test_detail(self):
        self.assertContains(self.client.get("/$section/$name/7/"), "$label")

    def test_refuses_an_empty_form(self):
        self.assertIn("errors", self.client.post(reverse("$name:create")).json())
""",
}


def name_of(feature: int) -> str:
    return f"{THINGS[feature % len(THINGS)]}{feature}"


def section_of(feature: int) -> str:
    return f"section{feature // FEATURES_IN_A_SECTION}"


def fill(template: str, feature: int, edits: int = 0) -> str:
    """Each edit changes a number or a heading. A feature uses the one before it in its section."""
    name = name_of(feature)
    return Template(template).substitute(
        name=name,
        Name=name.title(),
        section=section_of(feature),
        other=name_of(feature - 1 if feature % FEATURES_IN_A_SECTION else feature + 1),
        number=100 + edits,
        label=f"{('Your', 'Latest', 'Saved')[edits]} {name} entries",
    )


def django_urlconfs(features: int) -> dict[str, str]:
    def urlconf(package: str, parts: list[str]) -> str:
        lines = "".join(f'    path("{part}/", include("{package}.{part}.urls")),\n' for part in parts)
        return f"from django.urls import include, path\n\nurlpatterns = [\n{lines}]\n"

    sections: dict[str, list[str]] = {}
    for feature in range(features):
        sections.setdefault(section_of(feature), []).append(name_of(feature))
    files = {"shop/urls.py": urlconf("shop", list(sections))}
    for section, names in sections.items():
        files[f"shop/{section}/__init__.py"] = ""
        files[f"shop/{section}/urls.py"] = urlconf(f"shop.{section}", names)
    return files


KINDS: dict[str, tuple[dict[str, str], Callable[[int], dict[str, str]]]] = {
    "typescript": (NEXT_FEATURE, lambda features: NEXT_SHARED),
    "python": (DJANGO_FEATURE, lambda features: DJANGO_SHARED | django_urlconfs(features)),
}


def commits(language: str, files: int, changed: int) -> Iterator[dict[str, str]]:
    templates, shared = KINDS[language]
    features = range(files // len(templates))
    yield shared(len(features)) | {
        fill(path, feature): fill(text, feature) for feature in features for path, text in templates.items()
    }
    editable = [
        path
        for path, text in templates.items()
        if fill(text, 0) != fill(text, 0, 1) and not any(word in path for word in ("test", "spec"))
    ]
    places = [(path, feature) for feature in features for path in editable]
    for edits in (1, 2):
        chosen = random.Random(edits).sample(places, changed)
        yield {fill(path, feature): fill(templates[path], feature, edits) for path, feature in chosen}


def make(folder: Path, language: str, files: int, changed: int) -> None:
    stream = []
    for commit in commits(language, files, changed):
        stream.append(
            "commit refs/heads/main\ncommitter owner <owner@example.com> 1700000000 +0000\ndata 4\nWork\n"
        )
        stream += [f"M 100644 inline {path}\ndata {len(text)}\n{text}\n" for path, text in commit.items()]
    subprocess.run(["git", "init", "-q", "--bare", "-b", "main", folder], check=True)
    subprocess.run(
        ["git", "-C", folder, "fast-import", "--quiet"], input="".join(stream).encode(), check=True
    )
