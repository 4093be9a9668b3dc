// A link to a row opens it.
{
  const openTarget = () => {
    const id = location.hash.slice(1);
    const row = document.getElementById(id);
    const fold = row?.querySelector(":scope > details") ?? row?.closest("summary")?.parentElement;
    if (fold) fold.open = true;
    // A long list shows one stretch at a time.
    const isElsewhere = !row && /^([rtkg]\d+|difference-\w+)$/.test(id) && document.querySelector("#run .pager");
    if (isElsewhere && location.search !== `?at=${id}`) location.replace(`?at=${id}#${id}`);
  };
  addEventListener("hashchange", openTarget);
  openTarget();
}
