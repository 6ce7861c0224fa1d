//SOURCES Baseline.java
//SOURCES Basis.java
//SOURCES Dataset.java
//SOURCES Datasets.java
//SOURCES Domain.java
//SOURCES Evaluation.java
//SOURCES Examples.java
//SOURCES Families.java
//SOURCES FamilyDomain.java
//SOURCES Form.java
//SOURCES MatrixKind.java
//SOURCES NonNegativeDomain.java
//SOURCES NormalDomain.java
//SOURCES PlacedSamples.java
//SOURCES Placement.java
//SOURCES Question.java
//SOURCES Samples.java
//SOURCES SignedDomain.java
//SOURCES SymmetricMatrix.java

/** Matrix families, datasets, eigenvalue labels, accuracy rules and matrix files. */
package eigenlight.data;
