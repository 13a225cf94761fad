// In a notebook the page is in a frame, which is kept as high as the page.
if (window.frameElement) {
  const fit = () => (frameElement.style.height = `${document.body.offsetHeight + 2}px`);
  new ResizeObserver(fit).observe(document.body);
}
