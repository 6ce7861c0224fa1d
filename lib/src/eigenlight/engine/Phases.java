package eigenlight.engine;

import static eigenlight.engine.Lanes.all;
import static eigenlight.engine.Tiles.load;
import static eigenlight.engine.Tiles.store;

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

  /**
   * A heater's DAC. Code k gives k² times the phase {@code first}, which is 0 for an exact DAC.
   *
   * @param halfGap half of the phases below 2π that the last code falls short of
   */
  record Dac(float first, float lastCode, float halfGap) {
    static Dac of(ChipDesign chip) {
      return new Dac(
          (float) (Math.PI * Math.pow(chip.dacStep() / chip.piSetting(), 2)),
          (float) Math.rint(chip.maxSetting() / chip.dacStep()),
          (float) Math.max(0, Math.PI - chip.maxRadians() / 2));
    }
  }

  /**
   * Wraps each phase to 0..2π and moves it to that of the DAC's nearest voltage. One beyond the
   * heater's reach goes to the nearer end of its range.
   */
  static void quantise(float[] phases, int floats, Dac dac) {
    if (dac.first() > 0) {
      wrap(phases, floats, dac.halfGap() * PER_TURN - 0.5f);
      snap(phases, floats, dac.first(), dac.lastCode());
    }
  }

  private static void wrap(float[] phases, int floats, float offsetTurns) {
    for (int i = 0; i < floats; i += Lanes.COUNT) {
      FloatVector phase = load(phases, i);
      FloatVector turns =
          phase.fma(all(PER_TURN), all(offsetTurns)).add(all(ROUNDER)).sub(all(ROUNDER));
      store(phases, i, turns.fma(all(-TURN_LOW), turns.fma(all(-TURN_HIGH), phase)).max(all(0)));
    }
  }

  private static void snap(float[] phases, int floats, float first, float lastCode) {
    for (int i = 0; i < floats; i += Lanes.COUNT) {
      FloatVector exact = load(phases, i).mul(all(1 / first)).sqrt().min(all(lastCode));
      FloatVector code = exact.add(all(ROUNDER)).sub(all(ROUNDER));
      store(phases, i, code.mul(code).mul(all(first)));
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
