// Keeps a transcript at its end, unless its reader has scrolled up.

const NEAR_END = 60;

export function scroller(element) {
  let following = true;
  let lastTop = 0;
  let anchor = null;

  /** Goes to the end, but not so far that the element `first` would leave the top. */
  function toEnd(first = null) {
    element.scrollTop = first?.isConnected ? first.offsetTop - 8 : element.scrollHeight;
    [following, lastTop, anchor] = [true, element.scrollTop, first];
  }

  element.addEventListener("scroll", () => {
    const { scrollHeight, scrollTop, clientHeight } = element;
    const isNearEnd = scrollHeight - scrollTop - clientHeight < NEAR_END;
    // Only scrolling up means that they want to stay, as the end also moves when the layout does.
    following = isNearEnd || (following && scrollTop >= lastTop);
    if (scrollTop > lastTop) anchor = null;
    lastTop = scrollTop;
  });
  // A notice, an error or a phone's keyboard can take height from it.
  new ResizeObserver(() => following && toEnd(anchor)).observe(element);

  return { toEnd, follow: (first) => following && toEnd(first) };
}
