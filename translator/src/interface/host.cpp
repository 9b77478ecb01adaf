#include "bytelift/interface/host.hpp"

namespace bytelift {

std::string pathText(const std::vector<HostPath>& paths, PathId path) {
    const HostPath& step = paths.at(path);
    const std::string simpleOwner = step.owner.substr(step.owner.rfind('/') + 1);
    switch (step.kind) {
    case HostPath::Kind::Receiver: return "this";
    case HostPath::Kind::Argument: return step.name;
    case HostPath::Kind::Static: return simpleOwner + "." + step.name;
    case HostPath::Kind::Field: return pathText(paths, step.parent) + "." + step.name;
    case HostPath::Kind::Pooled: return pathText(paths, step.parent);
    case HostPath::Kind::Indexed:
    case HostPath::Kind::Element: return pathText(paths, step.parent) + "[*]";
    case HostPath::Kind::AnyField: break;
    }
    return simpleOwner + "#" + step.name;
}

}  // namespace bytelift
