/**
 * Plain Java that the translator lifts in place of the JDK's own methods, so that it needs no JDK.
 *
 * <p>A static call to {@code Math.f} resolves to the method of the same name and descriptor in {@code MathMethods},
 * and so on for each class. Results and exception messages are the JDK's. Float methods use no doubles, which some
 * devices lack and most run slowly.
 *
 * <p>The classes {@code Soft...} stand in for arithmetic that a device lacks. Each of their public methods becomes a
 * function, and the others are expanded in it. They may not throw, or use objects or arrays.
 */
package dev.bytelift.library;
