package eigenlight.chip;

/** A complex field amplitude, or a factor on one. */
record Phasor(double re, double im) {
  static final Phasor ZERO = new Phasor(0, 0);

  static Phasor polar(double magnitude, double phase) {
    return new Phasor(magnitude * Math.cos(phase), magnitude * Math.sin(phase));
  }

  Phasor plus(Phasor other) {
    return new Phasor(re + other.re, im + other.im);
  }

  Phasor times(Phasor other) {
    return new Phasor(re * other.re - im * other.im, re * other.im + im * other.re);
  }

  Phasor times(double factor) {
    return new Phasor(factor * re, factor * im);
  }

  Phasor conjugate() {
    return new Phasor(re, -im);
  }

  double phase() {
    return Math.atan2(im, re);
  }

  double intensity() {
    return re * re + im * im;
  }
}
