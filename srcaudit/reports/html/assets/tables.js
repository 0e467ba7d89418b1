// A table that is wider than its place says so.
{
  const watcher = new ResizeObserver((entries) => {
    for (const { target } of entries) target.previousElementSibling.hidden = target.scrollWidth <= target.clientWidth + 1;
  });
  for (const scroller of document.querySelectorAll(".wide + .scroll")) watcher.observe(scroller);
}
