package eigenlight.chip;

import eigenlight.io.InputException;
import eigenlight.io.Names;
import eigenlight.io.Text;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** The size of every {@link Flaw}, such as {@code Flaws.typical().with(Flaw.CROSSTALK, 0.03)}. */
public final class Flaws {
  private final Map<Flaw, Double> sizes = new EnumMap<>(Flaw.class);

  private Flaws(ToDoubleFunction<Flaw> sizeOf) {
    for (Flaw flaw : Flaw.values()) {
      double size = sizeOf.applyAsDouble(flaw);
      InputException.require(
          size >= 0 && size <= 1, Names.of(flaw) + " must be from 0 to 1, not " + size);
      sizes.put(flaw, size);
    }
  }

  public static Flaws typical() {
    return new Flaws(Flaw::typical);
  }

  /** The chip exactly as drawn. */
  public static Flaws none() {
    return new Flaws(flaw -> 0);
  }

  public double size(Flaw flaw) {
    return sizes.getOrDefault(flaw, 0.0);
  }

  public Flaws with(Flaw changed, double size) {
    return new Flaws(flaw -> flaw == changed ? size : size(flaw));
  }

  /** Multiplies every size but the phase offsets and the guess, which no process controls. */
  public Flaws times(double factor) {
    return new Flaws(flaw -> scaled(flaw, size(flaw), factor));
  }

  /** Names the nearest of no flaws, typical ones and a multiple of those, and lists the rest. */
  @Override
  public String toString() {
    double factor = size(Flaw.PI_POWER) / Flaw.PI_POWER.typical();
    List<String> changed = differences(Flaw::typical);
    List<String> fromNone = differences(flaw -> 0);
    List<String> fromMultiple = differences(flaw -> scaled(flaw, flaw.typical(), factor));
    if (fromNone.size() < Math.min(changed.size(), fromMultiple.size())) {
      return ("no flaws " + String.join(" ", fromNone)).strip();
    } else if (fromMultiple.size() < changed.size()) {
      return (Text.brief(factor) + " x typical flaws " + String.join(" ", fromMultiple)).strip();
    }
    return changed.isEmpty() ? "typical flaws" : String.join(" ", changed);
  }

  private List<String> differences(ToDoubleFunction<Flaw> usual) {
    return Arrays.stream(Flaw.values())
        .filter(flaw -> (float) size(flaw) != (float) usual.applyAsDouble(flaw))
        .map(flaw -> Names.of(flaw) + "=" + (float) size(flaw))
        .toList();
  }

  private static double scaled(Flaw flaw, double size, double factor) {
    return flaw == Flaw.PHASE_OFFSET || flaw == Flaw.GUESSED_EFFICIENCY ? size : factor * size;
  }
}
