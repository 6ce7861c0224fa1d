package eigenlight.train;

import eigenlight.data.Evaluation;
import eigenlight.data.Samples;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** The course of a training: the model at up to a hundred epochs along the way. */
public record Training(List<Checkpoint> checkpoints) {
  /** The model after an epoch. */
  public record Checkpoint(int epoch, Model model) {}

  public Training {
    checkpoints = List.copyOf(checkpoints);
  }

  /** The finished model. */
  public Model model() {
    return checkpoints.get(checkpoints.size() - 1).model();
  }

  public double[] epochs() {
    return checkpoints.stream().mapToDouble(Checkpoint::epoch).toArray();
  }

  /** A score at each checkpoint, such as {@code curve(data.test(), Evaluation::accuracy)}. */
  public double[] curve(Samples samples, ToDoubleFunction<Evaluation> score) {
    return checkpoints.stream().map(c -> c.model().evaluate(samples)).mapToDouble(score).toArray();
  }

  @Override
  public String toString() {
    return checkpoints.get(checkpoints.size() - 1).epoch() + " epochs to a " + model();
  }
}
