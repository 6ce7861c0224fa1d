package eigenlight.chip;

import eigenlight.io.InputException;
import eigenlight.io.Names;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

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
    Set<Flaw> kept = Set.of(Flaw.PHASE_OFFSET, Flaw.GUESSED_EFFICIENCY);
    return new Flaws(flaw -> kept.contains(flaw) ? size(flaw) : factor * size(flaw));
  }

  /** Lists the sizes that are not typical. */
  @Override
  public String toString() {
    String changed =
        Arrays.stream(Flaw.values())
            .filter(flaw -> size(flaw) != flaw.typical())
            .map(flaw -> Names.of(flaw) + "=" + (float) size(flaw))
            .collect(Collectors.joining(" "));
    return changed.isEmpty() ? "typical flaws" : changed;
  }
}
