from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest, QueryDict

AS_TYPED = {"autocapitalize": "none", "autocomplete": "off", "spellcheck": "false"}


class Renderer(TemplatesSetting):
    form_template_name = "ui/form.html"
    field_template_name = "ui/field.html"


def posted(request: HttpRequest) -> QueryDict | None:
    """What to bind a form to. An empty post binds it too."""
    return request.POST if request.method == "POST" else None
