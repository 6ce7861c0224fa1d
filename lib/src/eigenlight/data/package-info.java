//SOURCES Baseline.java
//SOURCES Basis.java
//SOURCES Dataset.java
//SOURCES Datasets.java
//SOURCES Domain.java
//SOURCES Evaluation.java
//SOURCES Families.java
//SOURCES FamilyDomain.java
//SOURCES NonNegativeDomain.java
//SOURCES NormalDomain.java
//SOURCES Placement.java
//SOURCES Samples.java
//SOURCES SignedDomain.java
//SOURCES SymmetricMatrix.java

/** Matrix families, datasets, eigenvalue labels, accuracy rules and matrix files. */
package eigenlight.data;
