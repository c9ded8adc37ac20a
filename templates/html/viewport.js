// Pan and zoom: which part of the picture the frame shows. `scale` is screen pixels for each point of the picture.

const LEAST_READABLE_PIXELS = 9.5;
// To see the whole tree at once, a reader will put up with smaller text.
const LEAST_PIXELS_WHEN_WHOLE = 8;
const COMFORTABLE_PIXELS = 11.5;
const LARGEST_FITTED_PIXELS = 17;
const LARGEST_PIXELS = 80;
const KEPT_IN_VIEW_PIXELS = 48;

class Viewport {
  constructor(frame, picture) {
    this.frame = frame;
    this.svg = frame.querySelector("svg");
    this.picture = picture;
    this.centre = { x: 0, y: 0 };
    this.scale = 1;
    this.measure();
  }

  // Call after the picture has been folded.
  measure() {
    this.bounds = this.picture.bounds();
    this.treeRects = this.picture.treeRects();
    // A caption may be much wider than the cards above it, and need not be in view. On a phone, nor need the legend.
    const cards = padded(unionOf(this.treeRects), this.picture.smallestText / 2);
    if (this.picture.shortBranches) this.essential = cards;
    else this.essential = data.sideways ? this.bounds : { ...this.bounds, x: cards.x, width: cards.width };
  }

  get shown() {
    const [width, height] = [this.frame.clientWidth / this.scale, this.frame.clientHeight / this.scale];
    return { x: this.centre.x - width / 2, y: this.centre.y - height / 2, width, height };
  }

  // The picture without its margin.
  get inked() {
    return padded(this.bounds, -1.2 * this.picture.smallestText);
  }

  shows(rect) {
    const { shown } = this;
    return AXES.every(([axis, size]) => rect[axis] >= shown[axis] && rect[axis] + rect[size] <= shown[axis] + shown[size]);
  }

  // The scale at which the smallest text is this many pixels high.
  scaleFor(pixels) {
    return pixels / this.picture.smallestText;
  }

  scaleToFit(rect) {
    return Math.min(this.frame.clientWidth / rect.width, this.frame.clientHeight / rect.height);
  }

  fitsReadably(rect = this.essential) {
    return this.scaleToFit(rect) >= this.scaleFor(LEAST_READABLE_PIXELS);
  }

  fitsWhole() {
    return this.showsWholeTree(this.scaleToFit(this.essential));
  }

  showsWholeTree(scale) {
    return scale >= this.scaleFor(LEAST_PIXELS_WHEN_WHOLE) && scale <= this.scaleToFit(this.essential);
  }

  pointAt(clientX, clientY) {
    const [{ left, top }, { x, y }] = [this.frame.getBoundingClientRect(), this.shown];
    return { x: x + (clientX - left) / this.scale, y: y + (clientY - top) / this.scale };
  }

  fit(rect = this.bounds) {
    this.scale = Math.min(this.scaleToFit(rect), this.scaleFor(LARGEST_FITTED_PIXELS));
    this.centre = centreOf(rect);
    this.update();
  }

  // The whole picture if it can be read that way, and otherwise the part around the root.
  showFromRoot() {
    if (this.fitsWhole()) return this.fit(this.fitsReadably(this.bounds) ? this.bounds : this.essential);
    const toFitWidth = this.frame.clientWidth / this.bounds.width;
    this.scale = clamp(toFitWidth, this.scaleFor(LEAST_READABLE_PIXELS), this.scaleFor(COMFORTABLE_PIXELS));
    const card = padded(this.picture.rectOfBox(0), this.picture.smallestText);
    const withHeading = unionOf([card, { ...card, y: this.bounds.y }]);
    if (!this.fitsReadably(withHeading)) return this.centreOn(card);
    this.scale = Math.min(this.scale, this.scaleToFit(withHeading));
    this.centreOn(withHeading);
  }

  // Brings the first rect into view at a readable size, with as many of the next as fit. If they are in view, it stays.
  reveal(rects) {
    const margin = this.picture.smallestText;
    let wanted = padded(rects[0], margin);
    for (const rect of rects.slice(1)) {
      const wider = unionOf([wanted, padded(rect, margin)]);
      if (!this.fitsReadably(wider)) break;
      wanted = wider;
    }
    const least = this.scaleFor(LEAST_READABLE_PIXELS);
    if (this.shows(wanted) && (this.scale >= least || this.showsWholeTree(this.scale))) return;
    if (this.scale < least) this.scale = this.scaleFor(COMFORTABLE_PIXELS);
    this.scale = Math.max(Math.min(this.scale, this.scaleToFit(wanted)), least);
    this.centreOn(wanted);
  }

  // As near the middle as can be without showing space beyond the picture. Of a rect too large, the start is shown.
  centreOn(rect) {
    const { shown, bounds } = this;
    for (const [axis, size] of AXES) {
      const [middle, spare] = [centreOf(bounds)[axis], Math.max(bounds[size] - shown[size], 0) / 2];
      const wanted = rect[axis] + Math.min(rect[size], shown[size]) / 2;
      this.centre[axis] = clamp(wanted, middle - spare, middle + spare);
    }
    this.update();
  }

  // By this many screen pixels.
  pan(across, down) {
    this.centre = { x: this.centre.x - across / this.scale, y: this.centre.y - down / this.scale };
    this.update();
  }

  zoom(factor, about = this.centre) {
    const least = Math.min(this.scaleToFit(this.bounds) * 0.8, this.scaleFor(LEAST_READABLE_PIXELS), this.scale);
    const scale = clamp(this.scale * factor, least, this.scaleFor(LARGEST_PIXELS));
    const shrink = this.scale / scale;
    this.centre = { x: about.x + (this.centre.x - about.x) * shrink, y: about.y + (this.centre.y - about.y) * shrink };
    this.scale = scale;
    this.update();
  }

  update() {
    if (!this.frame.clientWidth) return;
    this.keepTreeInView();
    this.picture.setScale(this.scale);
    this.setViewBox(this.shown);
  }

  setViewBox({ x, y, width, height }) {
    this.svg.setAttribute("viewBox", `${x} ${y} ${width} ${height}`);
  }

  // Much of a large picture is empty, so its bounds are no limit: some card or branch must stay in the frame.
  keepTreeInView() {
    const inner = padded(this.shown, -Math.min(KEPT_IN_VIEW_PIXELS, this.frame.clientHeight / 4) / this.scale);
    let nearest = [Infinity, Infinity];
    for (const rect of this.treeRects) {
      const move = AXES.map(([axis, size]) => clamp(0, rect[axis] - inner[axis] - inner[size], rect[axis] + rect[size] - inner[axis]));
      if (Math.hypot(...move) < Math.hypot(...nearest)) nearest = move;
    }
    this.centre = { x: this.centre.x + nearest[0], y: this.centre.y + nearest[1] };
  }
}
