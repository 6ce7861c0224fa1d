package eigenlight.engine;

import static eigenlight.engine.Lanes.all;
import static eigenlight.engine.Tiles.load;
import static eigenlight.engine.Tiles.store;

import eigenlight.optics.Budget.Key;
import eigenlight.optics.ChipDesign;
import jdk.incubator.vector.FloatVector;

/** Kernels on a block of phases, in radians. */
final class Phases {
  // Adding and subtracting 1.5·2²³ rounds a float to a whole number.
  private static final float ROUNDER = 12_582_912f;
  // 2π in two parts; the first is short, so that whole turns come off exactly.
  private static final float TURN_HIGH = 6.28125f;
  private static final float TURN_LOW = (float) (2 * Math.PI - TURN_HIGH);
  private static final float PER_TURN = (float) (0.5 / Math.PI);

  private Phases() {}

  /** The phase that a DAC's first step makes, or 0 if it is exact. Step k makes k² times that. */
  static float firstStep(ChipDesign chip) {
    if (!chip.budget().has(Key.DAC_BITS)) {
      return 0;
    }
    double volts = chip.maxVolts() / (Math.pow(2, chip.budget().get(Key.DAC_BITS)) - 1);
    return (float) (Math.PI * Math.pow(volts / chip.piVolts(), 2));
  }

  /** Wraps each phase to 0..2π and moves it to that of the DAC's nearest voltage. */
  static void quantise(float[] phases, int floats, float firstStep) {
    for (int i = 0; firstStep > 0 && i < floats; i += Lanes.COUNT) {
      FloatVector phase = load(phases, i);
      FloatVector turns = phase.fma(all(PER_TURN), all(-0.5f)).add(all(ROUNDER)).sub(all(ROUNDER));
      FloatVector rest = turns.fma(all(-TURN_LOW), turns.fma(all(-TURN_HIGH), phase)).abs();
      FloatVector step = rest.mul(all(1 / firstStep)).sqrt().add(all(ROUNDER)).sub(all(ROUNDER));
      store(phases, i, step.mul(step).mul(all(firstStep)));
    }
  }

  /** Works out each e^(iφ), from the half angle h. The phases are overwritten. */
  static void exponentiate(float[] phases, int floats, float[] cos, float[] sin) {
    halve(phases, floats);
    doubleAngle(phases, floats, cos, sin);
  }

  private static void halve(float[] phases, int floats) {
    for (int i = 0; i < floats; i += Lanes.COUNT) {
      FloatVector phase = load(phases, i);
      FloatVector turns = phase.fma(all(PER_TURN), all(ROUNDER)).sub(all(ROUNDER));
      FloatVector rest = turns.fma(all(-TURN_LOW), turns.fma(all(-TURN_HIGH), phase));
      store(phases, i, rest.mul(all(0.5f)));
    }
  }

  // The polynomials are minimax fits for |h| ≤ π/2, within a float's rounding.
  private static void doubleAngle(float[] halves, int floats, float[] cos, float[] sin) {
    for (int i = 0; i < floats; i += Lanes.COUNT) {
      FloatVector h = load(halves, i);
      FloatVector x = h.mul(h);
      FloatVector s = x.fma(all(2.6048729e-6f), all(-1.980892e-4f)).fma(x, all(8.333049e-3f));
      s = s.fma(x, all(-0.16666658f)).fma(x, all(1)).mul(h);
      FloatVector c = x.fma(all(-2.604814e-7f), all(2.4759973e-5f)).fma(x, all(-1.3888358e-3f));
      c = c.fma(x, all(4.1666634e-2f)).fma(x, all(-0.5f)).fma(x, all(1));
      store(cos, i, c.sub(s).mul(c.add(s)));
      store(sin, i, s.mul(c.add(c)));
    }
  }
}
