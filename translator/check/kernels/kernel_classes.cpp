#include "kernels/kernel_classes.hpp"

#include <algorithm>
#include <array>

namespace bytelift::check {
namespace {

bool isKernelBase(const std::string& name) {
    static const std::vector<KnownName> kNames = defaultKnownNames();
    return name == "dev/bytelift/Kernel" || std::ranges::any_of(kNames, [&](const KnownName& each) {
               return each.role == KnownName::Role::KernelClass && each.className == name;
           });
}

bool isPlatformClass(const std::string& name) {
    constexpr std::array<std::string_view, 7> kPrefixes{"java/",    "javax/",  "jdk/",  "sun/",
                                                        "com/sun/", "kotlin/", "scala/"};
    return std::ranges::any_of(kPrefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
}

bool descendsFromKernel(Program& program, std::string name, std::set<std::string>& missing) {
    std::set<std::string> seen;
    while (!name.empty() && !isKernelBase(name) && !isPlatformClass(name) && seen.insert(name).second) {
        if (const auto indexed = program.indexed().find(name); indexed != program.indexed().end()) {
            name = indexed->second.superName;
        } else if (const classfile::ClassFile* type = program.classes().find(name)) {
            name = type->superName;
        } else {
            missing.insert(name);
            return false;
        }
    }
    return isKernelBase(name);
}

}  // namespace

void checkKernelClasses(Setting setting, TranslationRequest options, Report& report) {
    Program& program = setting.program;
    std::set<std::string> missing;
    for (const auto& [name, indexed] : program.indexed()) {
        if (!indexed.isTarget || !indexed.isConcrete) continue;
        Verdict verdict{.className = name};
        const bool isKernel = unlessUnreadable(verdict, [&, &name = name, &indexed = indexed] {
            if (!descendsFromKernel(program, indexed.superName, missing)) return false;
            verdict.place = {name, options.entry, program.classes().require(name).sourceFile};
            const Member* entry = program.classes().require(name).findMethod(options.entry, "()V");
            if (entry != nullptr && !entry->code.empty()) verdict.place = program.frameOf({entry, 0});
            setting.className = options.className = name;
            judge(setting, options, verdict);
            return true;
        });
        if (isKernel) report.verdicts.push_back(std::move(verdict));
    }
    report.missingSuperclasses.assign(missing.begin(), missing.end());
}

}  // namespace bytelift::check
