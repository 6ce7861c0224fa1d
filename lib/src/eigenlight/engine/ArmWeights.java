package eigenlight.engine;

import static eigenlight.engine.Lanes.load;

import eigenlight.optics.ChipDesign;
import eigenlight.optics.Hardware;
import eigenlight.optics.Section;
import java.util.Collections;
import java.util.random.RandomGenerator;
import jdk.incubator.vector.FloatVector;

/**
 * Every arm's complex weight. Behind a heater that all samples share, the weight includes its
 * {@code e^(iφ)}, which is worked out once a step.
 */
final class ArmWeights {
  final float[] re;
  final float[] im;
  final float[] conjugateIm;

  private final ChipDesign chip;
  private final int firstHeater;
  private final int heaters;
  private final int padded;
  private final int shifted;
  private final Phases.Dac dac;
  // Each arm's tap. Those behind shared heaters come first: side by side, and heater by heater.
  private final int[] tapOf;
  private final float[] armRe;
  private final float[] armIm;
  private final float[] noise;
  private final float[] phases;
  private final float[] cos;
  private final float[] sin;

  /** The heaters from {@code firstHeater} on are shared by all samples. */
  ArmWeights(ChipDesign chip, int firstHeater) {
    this.chip = chip;
    this.firstHeater = firstHeater;
    heaters = chip.heaters() - firstHeater;
    padded = Lanes.roundUp(heaters, Lanes.COUNT);
    dac = Phases.Dac.of(chip);
    int sides = 0;
    for (Section section : chip.sections()) {
      sides = Math.max(sides, section.armsPerChannel());
    }
    shifted = sides * padded;
    tapOf = new int[chip.arms()];
    int next = shifted + 1;
    for (Section section : chip.sections()) {
      for (int channel = 0; channel < section.inputs(); channel++) {
        int shifter = Collections.binarySearch(section.shifted(), channel);
        int shared = shifter < 0 ? -1 : section.heaters().get(shifter) - firstHeater;
        for (int side = 0; side < section.armsPerChannel(); side++) {
          tapOf[section.armNumber(channel, side)] = shared >= 0 ? side * padded + shared : next++;
        }
      }
    }
    re = new float[next];
    im = new float[next];
    conjugateIm = new float[next];
    armRe = new float[shifted];
    armIm = new float[shifted];
    noise = new float[padded];
    phases = Tiles.block(padded);
    cos = Tiles.block(padded);
    sin = Tiles.block(padded);
  }

  int of(int arm) {
    return tapOf[arm];
  }

  /** The index of a tap that is always zero. */
  int dark() {
    return shifted;
  }

  /** Multiplies each arm's designed weight by the hardware's factor. */
  void use(Hardware hardware) {
    for (Section section : chip.sections()) {
      int index = section.firstArm();
      for (Section.Arm arm : section.arms()) {
        double x = hardware.armRe(index);
        double y = hardware.armIm(index);
        int tap = tapOf[index++];
        (tap < shifted ? armRe : re)[tap] = (float) (arm.re() * x - arm.im() * y);
        (tap < shifted ? armIm : im)[tap] = (float) (arm.re() * y + arm.im() * x);
        conjugateIm[tap] = -im[tap];
      }
    }
  }

  /** Draws a Gaussian error for every shared phase, which holds until the next draw. */
  void drawNoise(double radians, RandomGenerator random) {
    for (int i = 0; i < heaters; i++) {
      noise[i] = (float) (radians * random.nextGaussian());
    }
  }

  /** Takes the phases from parameters that start with that of heater {@code firstInValues}. */
  void update(float[] values, int firstInValues) {
    Tiles.write(values, firstHeater - firstInValues, phases, 0, heaters);
    Phases.quantise(phases, padded, dac);
    addNoise();
    Phases.exponentiate(phases, padded, cos, sin);
    for (int start = 0; start < shifted; start += padded) {
      rotate(start);
    }
  }

  private void addNoise() {
    for (int i = 0; i < padded; i += Lanes.COUNT) {
      Tiles.store(phases, i, Tiles.load(phases, i).add(load(noise, i)));
    }
    Tiles.fill(phases, heaters, padded, 0);
  }

  private void rotate(int start) {
    for (int i = 0; i < padded; i += Lanes.COUNT) {
      FloatVector c = Tiles.load(cos, i);
      FloatVector s = Tiles.load(sin, i);
      FloatVector a = load(armRe, start + i);
      FloatVector b = load(armIm, start + i);
      a.mul(c).sub(b.mul(s)).intoArray(re, start + i);
      FloatVector imaginary = a.fma(s, b.mul(c));
      imaginary.intoArray(im, start + i);
      imaginary.neg().intoArray(conjugateIm, start + i);
    }
  }
}
