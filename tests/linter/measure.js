// What Chromium makes of one composed figure, from pixels alone. Each field of `variants` is an SVG.
async ({ variants, pages }) => {
  const WIDTH = 600, images = {};
  await Promise.all(Object.entries(variants).map(([name, svg]) => {
    const image = (images[name] = new Image(WIDTH));
    image.src = "data:image/svg+xml," + encodeURIComponent(svg);
    document.body.append(image);
    return image.decode();
  }));
  const height = images.whole.height;

  const pixels = (name, [x, y, w, h], zoom) => {
    const canvas = new OffscreenCanvas(Math.ceil(w * zoom), Math.ceil(h * zoom));
    const context = canvas.getContext("2d", { willReadFrequently: true });
    context.setTransform(zoom, 0, 0, zoom, -x * zoom, -y * zoom);
    context.drawImage(images[name], 0, 0, WIDTH, height);
    return context.getImageData(0, 0, canvas.width, canvas.height);
  };

  // The box of the ink, its area, and its spread along its two principal axes.
  const ink = (name, area, zoom) => {
    const { data, width } = pixels(name, area, zoom);
    let [m, sx, sy, xx, xy, yy, left, top, right, bottom] = [0, 0, 0, 0, 0, 0, 1e9, 1e9, -1e9, -1e9];
    for (let at = 3; at < data.length; at += 4) {
      if (data[at] < 24) continue;
      const a = data[at] / 255, x = area[0] + ((at >> 2) % width) / zoom, y = area[1] + Math.floor((at >> 2) / width) / zoom;
      m += a, sx += a * x, sy += a * y, xx += a * x * x, xy += a * x * y, yy += a * y * y;
      left = Math.min(left, x), top = Math.min(top, y), right = Math.max(right, x), bottom = Math.max(bottom, y);
    }
    if (!m) return null;
    const p = xx / m - (sx / m) ** 2, q = yy / m - (sy / m) ** 2, gap = Math.hypot((p - q) / 2, xy / m - (sx * sy) / m / m);
    const box = [left - 2, top - 2, right - left + 5, bottom - top + 5];
    return { box, area: m / zoom / zoom, least: Math.sqrt((p + q) / 2 - gap), most: Math.sqrt((p + q) / 2 + gap) };
  };
  const closely = (name) => {
    const rough = ink(name, [0, 0, WIDTH, height], 1);
    return rough && ink(name, rough.box, Math.min(24, 420 / Math.max(rough.box[2], rough.box[3])));
  };

  const luminance = (data, at, page) => 0.05 + [0.2126, 0.7152, 0.0722].reduce((sum, weight, channel) => {
    const alpha = data[at + 3] / 255, value = (data[at + channel] * alpha + page[channel] * (1 - alpha)) / 255;
    return sum + weight * (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
  }, 0);

  const result = { height, dot: closely("dot"), far: closely("far"), loose: images.loose && closely("loose") };
  const alone = ink("alone", [0, 0, WIDTH, height], 1);
  if (alone) {
    const [own, whole, without, others] = ["alone", "whole", "without", "others"].map((name) => pixels(name, alone.box, 4).data);
    const ratios = [];
    result.collisions = 0;
    for (let at = 0; at < own.length; at += 4) {
      if (own[at + 3] < 255) continue;
      result.collisions += others[at + 3] > 128;
      ratios.push(Math.min(...pages.map((page) => {
        const ratio = luminance(whole, at, page) / luminance(without, at, page);
        return Math.max(ratio, 1 / ratio);
      })));
    }
    // The worst hundredth is left to anti-aliasing.
    result.contrast = ratios.sort((a, b) => a - b)[Math.floor(ratios.length / 100)];
  }
  document.body.replaceChildren();
  return result;
}
