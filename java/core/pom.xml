<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.bytelift</groupId>
    <artifactId>bytelift-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>bytelift</artifactId>
  <name>Bytelift</name>

  <properties>
    <bytelift.system>linux</bytelift.system>
    <bytelift.processor>x86_64</bytelift.processor>
    <bytelift.libraries>${bytelift.build}/cmake/jni</bytelift.libraries>
    <bytelift.libraries.place>dev/bytelift/native/${bytelift.system}-${bytelift.processor}</bytelift.libraries.place>
  </properties>

  <build>
    <resources>
      <resource>
        <directory>${maven.multiModuleProjectDirectory}</directory>
        <targetPath>META-INF</targetPath>
        <includes>
          <include>THIRD-PARTY-NOTICES.txt</include>
        </includes>
      </resource>
      <resource>
        <directory>${bytelift.libraries}</directory>
        <targetPath>${bytelift.libraries.place}</targetPath>
        <includes>
          <include>**/libbytelift_jni.so</include>
          <include>**/libbytelift_jni.dylib</include>
          <include>**/bytelift_jni.dll</include>
        </includes>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <compilerArgs combine.children="append">
            <!-- The module exports to the drop-in, which is built after it. -->
            <arg>-Xlint:-module</arg>
            <!-- Linking the first concatenation through invokedynamic would delay the first result by 20 ms. -->
            <arg>-XDstringConcat=inline</arg>
          </compilerArgs>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifest>
              <mainClass>dev.bytelift.internal.cli.Main</mainClass>
            </manifest>
            <manifestEntries>
              <Enable-Native-Access>ALL-UNNAMED</Enable-Native-Access>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-source-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>aarch64</id>
      <activation>
        <os>
          <arch>aarch64</arch>
        </os>
      </activation>
      <properties>
        <bytelift.processor>aarch64</bytelift.processor>
      </properties>
    </profile>
    <profile>
      <id>macos</id>
      <activation>
        <os>
          <family>mac</family>
        </os>
      </activation>
      <properties>
        <bytelift.system>macos</bytelift.system>
      </properties>
    </profile>
    <profile>
      <id>windows</id>
      <activation>
        <os>
          <family>windows</family>
        </os>
      </activation>
      <properties>
        <bytelift.system>windows</bytelift.system>
      </properties>
    </profile>
    <profile>
      <!-- -Dbytelift.libraries names a folder with a folder for each platform. That jar has its own target. -->
      <id>platforms</id>
      <activation>
        <property>
          <name>bytelift.libraries</name>
        </property>
      </activation>
      <properties>
        <bytelift.libraries.place>dev/bytelift/native</bytelift.libraries.place>
      </properties>
      <build>
        <directory>${project.basedir}/target/platforms</directory>
      </build>
    </profile>
  </profiles>
</project>
