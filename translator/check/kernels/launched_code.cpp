#include "kernels/launched_code.hpp"

#include <algorithm>

#include "classfile/descriptor.hpp"
#include "kernels/declarations.hpp"
#include "support/text.hpp"

namespace bytelift::check {
namespace {

class LaunchedCode {
public:
    LaunchedCode(const Setting& setting, const TranslationRequest& options)
        : setting_(setting), program_(setting.program), options_(options) {}

    std::vector<Verdict> check() {
        for (const MemberRef& launcher : program_.launchers()) {
            if (!launcher.descriptor.starts_with('(')) continue;
            const std::vector<std::string> parameters = classfile::parseSignature(launcher.descriptor).parameters;
            for (int at = 0; at < std::ssize(parameters); ++at) {
                if (parameters[at].starts_with('L') && isFunction(classfile::classOfDescriptor(parameters[at])))
                    collect(launcher, at, classfile::classOfDescriptor(parameters[at]));
            }
        }
        for (const auto& [key, given] : given_) examine(key.second, given);

        // A compiler may copy a lambda, as it does with all of a finally block.
        std::map<std::tuple<std::string, int, std::string, std::string, Outcome>, Verdict> ordered;
        for (Verdict& each : verdicts_) {
            ordered.try_emplace({each.place.className, each.place.line, each.className, each.method, each.outcome},
                                std::move(each));
        }
        std::vector<Verdict> verdicts;
        for (auto& [key, verdict] : ordered) verdicts.push_back(std::move(verdict));
        return verdicts;
    }

private:
    struct Given {
        Candidate code;
        bool isLaunchedByTargets = false;
    };

    bool isFunction(const std::string& type) {
        if (program_.classes().find(type) != nullptr) return functionalMethod(program_.classes(), type).has_value();
        return type.starts_with("java/util/function/") || type.starts_with("dev/bytelift/Parallel$") ||
               type.starts_with("dev/bytelift/Matrices$");
    }

    [[nodiscard]] bool isInTargets(Place place) const {
        return place.method != nullptr && program_.isTarget(place.method->owner->name);
    }

    void collect(const MemberRef& launcher, int parameter, const std::string& type) {
        for (const PassedValue& call : setting_.tracer.callsOfStatic(launcher, parameter)) {
            const Origins origins = call.isHidden ? Origins{{.place = call.place}} : setting_.tracer.trace(call.values);
            const std::vector<Candidate> candidates =
                candidatesAmong(origins, type, program_, setting_.supposedClasses);
            for (const Candidate& candidate : candidates) {
                Given& given = given_[{candidate.className, type}];
                given.code.className = candidate.className;
                std::ranges::copy(candidate.origins, std::back_inserter(given.code.origins));
                given.isLaunchedByTargets = given.isLaunchedByTargets || isInTargets(call.place);
            }
            for (const Origin& origin : origins) {
                // Where all that was found has the wrong type, a class in between is missing.
                if (origin.kind == Origin::Kind::Unknown || candidates.empty())
                    noteUnknown(launcher, call.place, origin);
            }
        }
    }

    void noteUnknown(const MemberRef& launcher, Place call, const Origin& origin) {
        if (!isInTargets(call) && !isInTargets(origin.place)) return;
        const JavaFrame place = program_.frameOf(isInTargets(origin.place) ? origin.place : call);
        const JavaFrame launch = program_.frameOf(isInTargets(call) ? call : origin.place);
        const Diagnostic diagnostic{.reason = "only a launch knows what code is given to " +
                                              simpleName(launcher.owner) + "." + launcher.name + "() from here",
                                    .advice = "If other jars supply it, check them too.",
                                    .stack = {place}};
        verdicts_.push_back({launch.className, launch.method, launch, Outcome::Undecided, std::nullopt, {diagnostic}});
    }

    /// Without the interface's class file, an implementation's own declarations must do.
    MemberRef methodOf(const std::string& type, const std::string& className) {
        if (const std::optional<MemberRef> method = functionalMethod(program_.classes(), type)) return *method;
        for (const classfile::ClassFile* above : hierarchyOf(program_.classes(), className)) {
            for (const Member& method : above->methods) {
                if (method.is(classfile::kPublic) && method.descriptor.find(';') == std::string::npos &&
                    (method.name == "accept" || method.name == "test" || method.name.starts_with("applyAs")))
                    return {type, method.name, method.descriptor};
            }
        }
        classfile::missingClass(type);
    }

    void examine(const std::string& type, const Given& given) {
        const Origin& origin = given.code.origins[0];
        Verdict verdict{.className = origin.className};
        const bool isReported = unlessUnreadable(verdict, [&] {
            const std::optional<LambdaFactory> lambda =
                origin.kind == Origin::Kind::Lambda ? program_.lambdaAt(origin.place) : std::nullopt;
            const MemberRef method = lambda
                                         ? functionalMethod(program_.classes(), type)
                                               .value_or(MemberRef{type, lambda->methodName, lambda->methodDescriptor})
                                         : methodOf(type, origin.className);
            const Member* written =
                lambda ? origin.place.method : program_.classes().selectMethod(origin.className, method).member;
            const classfile::ClassFile& owner = lambda ? *written->owner : program_.classes().require(origin.className);
            verdict.className = lambda ? lambda->body.member.owner : origin.className;
            verdict.method = lambda ? lambda->body.member.name : method.name;
            verdict.place = lambda                                         ? program_.frameOf(origin.place)
                            : written != nullptr && !written->code.empty() ? program_.frameOf({written, 0})
                                                                           : JavaFrame{owner.name, method.name};
            Setting setting = setting_;
            setting.className = setting.supposedClasses.launchOf(method);
            setting.body = given.code;
            setting.isFromLibrary = !given.isLaunchedByTargets && !program_.isTarget(owner.name);
            const TranslationRequest request{
                .className = setting.className,
                .fastMath = options_.fastMath || isWrittenUnder(program_, owner, written, "FastMath"),
                .unchecked = options_.unchecked || isWrittenUnder(program_, owner, written, "Unchecked")};
            return judge(setting, request, verdict);
        });
        if (isReported) verdicts_.push_back(std::move(verdict));
    }

    const Setting& setting_;
    Program& program_;
    const TranslationRequest& options_;
    std::map<std::pair<std::string, std::string>, Given> given_;  ///< By class, and the interface that it is given as.
    std::vector<Verdict> verdicts_;
};

}  // namespace

void checkLaunchedCode(const Setting& setting, const TranslationRequest& options, Report& report) {
    std::ranges::move(LaunchedCode(setting, options).check(), std::back_inserter(report.verdicts));
}

}  // namespace bytelift::check
