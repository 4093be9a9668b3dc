import click


@click.command()
@click.option("--remove", is_flag=True, help="Remove the demo, with its reviews.")
def command(remove: bool) -> None:
    """Build a small shop with three branches, watch it, and review and test them.

    \b
    Examples:
      localdost demo && localdost serve
      localdost demo --remove
    """
    from localdost.server.startup import prepare_database

    prepare_database()
    from reviews import tasks
    from reviews.demo.install import install_demo
    from reviews.features.watches.service import remove_demo

    if remove:
        remove_demo()
        click.echo("The demo is removed.")
        return
    watch = install_demo()
    click.echo(f"The demo shop is in {watch.location}\n")
    for subject in watch.subjects.order_by("-latest_run"):
        run = subject.runs.latest("id")
        tasks.review(run.pk)
        while job := run.test_jobs.filter(state="queued").first():  # the comparison follows the tests
            tasks.run_tests(job.pk)
        run.refresh_from_db()
        click.echo(
            f"  {subject.label:<20}{run.status.replace('_', ' '):<15}{run.problem or run.verdict_reason}"
        )
    click.echo("\nRun `localdost serve` to read the reviews.")
