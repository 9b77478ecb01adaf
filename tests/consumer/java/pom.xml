<?xml version="1.0" encoding="UTF-8"?>
<!-- A user's project. scripts/consumers copies it out of the checkout and builds it there. -->
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>example</groupId>
  <artifactId>consumer</artifactId>
  <version>1</version>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <maven.compiler.release>17</maven.compiler.release>
  </properties>

  <dependencies>
    <!-- It brings dev.bytelift:bytelift along. -->
    <dependency>
      <groupId>dev.bytelift</groupId>
      <artifactId>bytelift-aparapi</artifactId>
      <version>0.1.0</version>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <id>from-a-folder</id>
      <activation>
        <property>
          <name>repository</name>
        </property>
      </activation>
      <repositories>
        <repository>
          <id>bytelift</id>
          <url>file://${repository}</url>
        </repository>
      </repositories>
    </profile>
  </profiles>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.13.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.3.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.8.1</version>
      </plugin>
    </plugins>
  </build>
</project>
