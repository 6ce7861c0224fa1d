package eigenlight.train;

import eigenlight.data.Evaluation;
import eigenlight.data.Samples;
import eigenlight.data.SymmetricMatrix;
import eigenlight.io.InputException;
import eigenlight.optics.Batch;
import eigenlight.optics.Engine;
import eigenlight.optics.Hardware;
import java.util.List;
import java.util.SplittableRandom;

/** A model set up on an engine, for matrices within its domain. It serves one thread. */
public final class Predictor {
  // Fixed, since the engine's arithmetic follows it: a matrix then gives the same bits in any set.
  private static final int BATCH = 512;

  private final Model model;
  private final Engine engine;
  private final Batch batch;
  private final float[] inputs;

  public Predictor(Model model, Hardware hardware) {
    this.model = model;
    engine = new Engine(model.parameters(), hardware, BATCH, false);
    batch = engine.newBatch();
    inputs = new float[model.network().elements()];
  }

  /** Draws a Gaussian error for every mesh phase, which holds until the next draw. */
  public Predictor drawPhaseNoise(double radians, SplittableRandom random) {
    InputException.require(
        radians >= 0 && radians <= 2 * Math.PI, "phase noise is 0 to 2 pi radians, not " + radians);
    engine.drawPhaseNoise(radians, random);
    return this;
  }

  public Evaluation evaluate(Samples samples) {
    model.requireOrder(samples.order());
    samples.requireWithin(model.domain());
    double[] predicted = predict(samples.size(), samples::element);
    return new Evaluation(samples, predicted, model.domain().tolerance());
  }

  /** The eigenvalues of one matrix after another. The caller has placed them in the domain. */
  public double[] predict(List<SymmetricMatrix> placed) {
    return predict(placed.size(), (sample, index) -> placed.get(sample).element(index));
  }

  private double[] predict(int count, SymmetricMatrix.Elements elements) {
    int order = model.order();
    Units units = model.units();
    double[] out = new double[count * order];
    for (int from = 0; from < count; from += BATCH) {
      int size = Math.min(BATCH, count - from);
      batch.resize(size);
      for (int sample = 0; sample < size; sample++) {
        for (int i = 0; i < inputs.length; i++) {
          inputs[i] = units.input(i, elements.at(from + sample, i));
        }
        batch.setElements(sample, inputs, 0);
      }
      engine.predict(batch, out, from * order);
    }
    for (int at = 0; at < out.length; at += order) {
      for (int i = 0; i < order; i++) {
        out[at + i] = units.eigenvalue(i, out[at + i]);
      }
    }
    return out;
  }
}
