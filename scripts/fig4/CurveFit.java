package eigenlight.sweeps;

import eigenlight.io.InputException;
import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;
import org.apache.commons.math3.analysis.ParametricUnivariateFunction;
import org.apache.commons.math3.exception.MathIllegalArgumentException;
import org.apache.commons.math3.exception.MathIllegalStateException;
import org.apache.commons.math3.fitting.SimpleCurveFitter;
import org.apache.commons.math3.fitting.WeightedObservedPoints;
import org.apache.commons.math3.linear.ArrayRealVector;
import org.apache.commons.math3.linear.MatrixUtils;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.commons.math3.linear.RealVector;

/** A least-squares curve through points, with the standard error of each parameter. */
final class CurveFit {
  private static final int MIN_POINTS = 8;

  /** The share of the points' variance that a curve must explain to be believed. */
  private static final double MIN_EXPLAINED = 0.8;

  private final ParametricUnivariateFunction curve;
  private final double[] parameters;
  private final RealMatrix covariance;

  /** Fits from a first guess. {@code what} names the curve in errors. */
  CurveFit(
      String what, ParametricUnivariateFunction curve, double[] guess, double[] x, double[] y) {
    this.curve = curve;
    String poor = "the points do not follow " + what + "; check the columns and the range swept";
    WeightedObservedPoints points = new WeightedObservedPoints();
    for (int i = 0; i < x.length; i++) {
      points.add(x[i], y[i]);
    }
    try {
      parameters =
          SimpleCurveFitter.create(curve, guess).withMaxIterations(500).fit(points.toList());
      covariance = covariance(x, y);
    } catch (MathIllegalStateException | MathIllegalArgumentException e) {
      throw new InputException(poor, e);
    }
    double mean = Arrays.stream(y).average().orElse(0);
    InputException.require(
        squaredError(this::at, x, y) < (1 - MIN_EXPLAINED) * squaredError(any -> mean, x, y), poor);
  }

  static void checkLengths(double[] x, double[] y) {
    InputException.require(x.length == y.length, "a sweep's columns must be equally long");
  }

  static void checkPoints(double[] x, double[] y) {
    checkLengths(x, y);
    long distinct = Arrays.stream(x).distinct().count();
    InputException.require(
        distinct >= MIN_POINTS,
        "a sweep needs " + MIN_POINTS + " different points, not " + distinct);
  }

  static double squaredError(DoubleUnaryOperator curve, double[] x, double[] y) {
    double sum = 0;
    for (int i = 0; i < x.length; i++) {
      sum += Math.pow(y[i] - curve.applyAsDouble(x[i]), 2);
    }
    return sum;
  }

  double at(double x) {
    return curve.value(x, parameters);
  }

  Estimate estimate(int index) {
    return new Estimate(parameters[index], Math.sqrt(covariance.getEntry(index, index)));
  }

  // The sandwich form (HC3), as a meter's noise grows with its reading and differs between labs.
  private RealMatrix covariance(double[] x, double[] y) {
    double[][] slopes = new double[x.length][];
    Arrays.setAll(slopes, i -> curve.gradient(x[i], parameters));
    RealMatrix jacobian = MatrixUtils.createRealMatrix(slopes);
    RealMatrix inverse = MatrixUtils.inverse(jacobian.transpose().multiply(jacobian));
    RealMatrix sum = MatrixUtils.createRealMatrix(parameters.length, parameters.length);
    for (int i = 0; i < x.length; i++) {
      RealVector slope = new ArrayRealVector(slopes[i]);
      RealVector pull = inverse.operate(slope);
      pull.mapMultiplyToSelf((y[i] - at(x[i])) / (1 - slope.dotProduct(pull)));
      sum = sum.add(pull.outerProduct(pull));
    }
    return sum;
  }
}
